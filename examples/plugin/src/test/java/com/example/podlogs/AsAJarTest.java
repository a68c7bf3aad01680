package com.example.podlogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin as a user gets it: a jar, in a class loader that has nothing of ours but the SPI. */
class AsAJarTest {
  @Test
  void itCountsLogsAndListsTheirPods(@TempDir Path folder, @TempDir Path plugins)
      throws IOException {
    Jar.of(Path.of("target/classes")).writeTo(plugins.resolve("podlogs.jar"));
    Logs.write(folder.resolve("shop_web-0_u1/app/0.log"), 100);
    Logs.write(folder.resolve("shop_web-0_u1/app/0.log.20260101-120000.gz"), 10);
    Logs.write(folder.resolve("bank_ledger_u2/app/3.log"), 5);
    Logs.write(folder.resolve("stray"), 1);
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .pluginDirectory(plugins)
            .set("podlogs.folder", folder.toString())
            .set("podlogs.list-pods", "true")
            .start()) {
      assertThat(plimsoll.storage().of("app").valueBytes()).isEqualTo(115);
      assertThat(plimsoll.storage().report().byNamespace().get("shop").valueBytes()).isEqualTo(110);
      assertThat(plimsoll.storage().report().totals().valueBytes()).isEqualTo(116);
      assertThat(plimsoll.listers().lister(LoggedPods.POD, Projection.NONE).all())
          .extracting(KubeObject::name)
          .containsExactly("ledger", "web-0");
    }
  }

  @Test
  void theReadmesPluginListsEachDeploymentsTeam(@TempDir Path plugins) throws IOException {
    Jar.of(Path.of("target/classes"))
        .offering("com.example.teams.TeamsPlugin")
        .writeTo(plugins.resolve("teams.jar"));
    FakeCluster cluster = new FakeCluster();
    cluster.put(
        Kinds.DEPLOYMENT,
        "shop",
        "web",
        Map.of("metadata", Map.of("labels", Map.of("team", "red"))));

    try (Plimsoll plimsoll = Plimsoll.builder().plugin(cluster).pluginDirectory(plugins).start()) {
      Report teams = plimsoll.reports().named("teams").orElseThrow();
      assertThat(plimsoll.reports().run(teams, Arguments.NONE).table().asFields())
          .extracting(row -> row.asMap())
          .containsExactly(Map.of("name", "web", "team", "red"));
    }
  }
}
