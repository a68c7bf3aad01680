package com.example.teams;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.List;

/** The plugin that the README shows. */
public final class TeamsPlugin implements Plugin {
  @Override
  public String name() {
    return "teams";
  }

  @Override
  public List<Report> reports() {
    return List.of(
        Report.named("teams", "Shows which team has each Deployment.")
            .reads(Report.Source.OBJECTS)
            .fromTable(
                (arguments, context) ->
                    Table.of(context.listers().lister(Kinds.DEPLOYMENT, Projection.NONE).all())
                        .column("name", Unit.TEXT, KubeObject::name)
                        .column("team", Unit.TEXT, deployment -> deployment.labels().get("team"))));
  }
}
