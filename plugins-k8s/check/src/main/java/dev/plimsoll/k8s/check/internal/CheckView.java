package dev.plimsoll.k8s.check.internal;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A check's outcome for a person: the sum in one line, and then each cause.
 *
 * @param onlyNew whether what was wrong before the change is left out
 * @param namespace the one that it is about; empty for all
 */
record CheckView(
    List<RootCause> causes,
    List<Check> checks,
    List<Reason> skipped,
    int silenced,
    boolean onlyNew,
    String namespace,
    ClusterRef cluster) {
  /** What was skipped shares the first line if it is no longer than this. */
  private static final int BRIEF = 120;

  private static final int MOST_NAMED = 3;

  /** Returns how many of each thing were looked at, the most numerous first. */
  Map<String, Integer> counts() {
    Map<String, Integer> counts = new LinkedHashMap<>();
    checks.stream()
        .filter(check -> check.count() > 0)
        .sorted(Comparator.comparing(Check::count).reversed())
        .forEach(check -> counts.merge(check.noun(), check.count(), Integer::sum));
    return counts;
  }

  void write(View view, List<RootCause> shown) {
    String omissions = skipped.stream().map(Reason::message).collect(joining("; "));
    if (causes.isEmpty() && omissions.length() <= BRIEF) {
      view.line(summary() + (skipped.isEmpty() ? "" : " Skipped: " + omissions + "."));
      return;
    }
    view.paragraph(summary());
    shown.forEach(cause -> write(view, cause));
    view.gap();
    if (shown.size() < causes.size()) {
      view.line("(the worst %,d of %,d; --top 0 shows all)".formatted(shown.size(), causes.size()));
    }
    skipped.forEach(reason -> view.paragraph("Skipped: " + reason.message()));
  }

  long errors() {
    return causes.stream().filter(cause -> cause.severity() == Severity.ERROR).count();
  }

  private String summary() {
    long errors = errors();
    String sort = onlyNew ? "new " : "";
    String found =
        causes.isEmpty()
            ? "No " + sort + "problems"
            : Inspection.count(errors, sort + "error")
                + " and "
                + Inspection.count(causes.size() - errors, sort + "warning");
    String looked =
        counts().entrySet().stream()
            .map(one -> Inspection.count(one.getValue(), one.getKey()))
            .collect(joining(", "));
    return found
        + (namespace.isEmpty() ? "" : " for namespace " + namespace)
        + (skipped.stream().anyMatch(CheckReport::isGap) ? ", as far as could be read" : "")
        + ". Checked: "
        + (looked.isEmpty() ? "nothing" : looked)
        + "."
        + (silenced == 0 ? "" : " Silenced by annotations: " + silenced + ".");
  }

  private void write(View view, RootCause cause) {
    String reach =
        cause.finding().isClusterWide()
            ? " (the whole cluster)"
            : cause.pods().orElse(0) > 0
                ? " (" + Inspection.count(cause.pods().getAsInt(), "pod") + ")"
                : "";
    view.gap().line(cause.diagnostic() + reach).reason(cause.finding().reason());
    List<Check.Finding> effects = cause.elsewhere();
    int named = view.isWide() ? effects.size() : Math.min(effects.size(), MOST_NAMED);
    if (named > 0) {
      view.paragraph(
          "  It causes "
              + effects.stream().limit(named).map(Check.Finding::toString).collect(joining(", "))
              + (named < effects.size()
                  ? " and %,d more.".formatted(effects.size() - named)
                  : "."));
    }
    cause.command(cluster).ifPresent(view::command);
  }
}
