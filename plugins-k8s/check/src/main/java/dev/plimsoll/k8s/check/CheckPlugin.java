package dev.plimsoll.k8s.check;

import dev.plimsoll.k8s.check.internal.CheckReport;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.toolkit.Feature;
import java.util.List;

/** What is wrong with a cluster, worst first. It has no rule of its own. */
public final class CheckPlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public CheckPlugin() {}

  @Override
  public String name() {
    return "kubernetes-check";
  }

  @Override
  public List<Report> reports() {
    return List.of(CheckReport.REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(PageView.of(CheckReport.REPORT, CheckPlugin.class, "page"));
  }
}
