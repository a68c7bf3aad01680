package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.testkit.FakeCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReportsTest {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");
  private static final ResourceKind SECRET = ResourceKind.of("", "Secret");
  private static final Option<String> TYPE = Option.operand("type", "What to list.");

  private static final Report NAMES =
      Report.named("names", "Lists names.")
          .reads(Report.Source.OBJECTS)
          .options(TYPE, Option.NAMESPACE, Option.SELECTOR)
          .remoteKinds(List.of(POD))
          .fromTable(
              (arguments, context) ->
                  Table.of(context.selection().all(context.selection().kind(arguments.get(TYPE))))
                      .column("name", Unit.TEXT, KubeObject::name)
                      .column("length", Unit.COUNT, object -> object.name().length()));

  record Price() implements Question<Integer> {}

  private final FakeCluster cluster = new FakeCluster();

  @BeforeEach
  void fill() {
    cluster.put(POD, "shop", "web", Map.of("metadata", Map.of("labels", Map.of("tier", "front"))));
    cluster.put(POD, "shop", "worker", Map.of());
    cluster.put(POD, "ops", "agent", Map.of());
    cluster.put(SECRET, "ops", "password", Map.of());
  }

  private Plimsoll start(TestPlugin plugin) {
    return Plimsoll.builder().plugin(cluster).plugin(plugin).start();
  }

  private static Arguments arguments(String... pairs) {
    Map<String, List<String>> given = new HashMap<>();
    Stream.of(pairs)
        .map(pair -> pair.split("=", 2))
        .forEach(halves -> given.put(halves[0], List.of(halves[1])));
    return Arguments.parse(NAMES, given);
  }

  private static List<Object> names(Plimsoll plimsoll, Arguments arguments) {
    List<Object> names = new ArrayList<>();
    plimsoll
        .reports()
        .run(NAMES, arguments)
        .table()
        .asFields()
        .forEach(row -> names.add(row.asMap().get("name")));
    return names;
  }

  @Test
  void argumentsSelectSortAndCutTheRows() {
    try (Plimsoll plimsoll = start(new TestPlugin("mine").with(NAMES))) {
      assertThat(plimsoll.reports().named("names")).containsSame(NAMES);
      assertThat(names(plimsoll, arguments("type=pods", "namespace=shop")))
          .containsExactly("web", "worker");
      assertThat(names(plimsoll, arguments("type=Pod", "selector=!tier")))
          .containsExactly("agent", "worker");
      assertThat(names(plimsoll, arguments("type=pods", "sort-by=.length", "top=2")))
          .containsExactly("worker", "agent");
      assertThat(
              plimsoll.reports().run(NAMES, arguments("type=pods", "top=2")).table().isTruncated())
          .isTrue();
      assertThat(
              plimsoll.reports().run(NAMES, arguments("type=pods", "top=3")).table().isTruncated())
          .isFalse();
    }
  }

  @Test
  void everyWrongArgumentIsNamedAtOnce() {
    assertThatThrownBy(() -> arguments("top=-1", "selector=a in", "colour=red"))
        .hasMessageContainingAll("--top", "--selector", "colour");
  }

  @Test
  void aRemoteCallerCannotStartAWatchOfAnyTypeItLikes() {
    try (Plimsoll plimsoll = start(new TestPlugin("mine").with(NAMES))) {
      assertThatThrownBy(() -> names(plimsoll, arguments("type=secrets").fromRemoteCaller()))
          .isInstanceOfSatisfying(
              PlimsollException.class,
              e -> assertThat(e.code()).isEqualTo(PlimsollException.Code.INVALID_ARGUMENT));
      assertThat(cluster.watches()).isZero();
      assertThat(names(plimsoll, arguments("type=pods").fromRemoteCaller())).hasSize(3);
    }
  }

  @Test
  void anAnswerThatCouldNotLookMakesTheResultIncompleteThoughTheReportIgnoresIt() {
    Report careless =
        Report.named("cost", "Costs.")
            .fromTable(
                (arguments, context) ->
                    Table.of(context.resolve(new Price()).answer().stream().toList()));
    TestPlugin plugin =
        new TestPlugin("mine")
            .with(
                ResolverProvider.of(
                    Price.class,
                    context -> question -> Resolution.none(Reason.DENIED, "prices are secret")));
    try (Plimsoll plimsoll = start(plugin)) {
      Result result = plimsoll.reports().run(careless, Arguments.NONE);
      assertThat(result.isComplete()).isFalse();
      assertThat(result.sources())
          .containsExactly(
              new SourceStatus("resolvers", SourceStatus.State.DENIED, "prices are secret"));
    }
  }

  @Test
  void aSourceThatRecoversDuringTheRunWasStillStale() {
    Report slow =
        Report.named("slow", "Waits.")
            .reads(Report.Source.OBJECTS)
            .fromTable(
                (arguments, context) -> {
                  List<KubeObject> pods = context.selection().all(POD);
                  cluster.recover();
                  return Table.of(pods);
                });
    try (Plimsoll plimsoll = start(new TestPlugin("mine"))) {
      assertThat(plimsoll.reports().run(slow, Arguments.NONE).isComplete()).isTrue();
      cluster.fail(new PlimsollException(PlimsollException.Code.UNAVAILABLE, "gone"));
      assertThat(plimsoll.reports().run(slow, Arguments.NONE).isComplete()).isFalse();
      assertThat(plimsoll.reports().run(slow, Arguments.NONE).isComplete()).isTrue();
    }
  }

  @Test
  void aReportThatThrowsOrReadsWhatItDidNotDeclareNamesItsPlugin() {
    Report sly =
        Report.named("sly", "Peeks.")
            .fromTable((arguments, context) -> Table.of(context.selection().all(POD)));
    try (Plimsoll plimsoll = start(new TestPlugin("mine").with(sly))) {
      assertThatThrownBy(() -> plimsoll.reports().run(sly, Arguments.NONE))
          .hasMessageContainingAll("plugin mine", "reads(OBJECTS)");
    }
  }

  @Test
  void twoReportsOfOneNameAreRefusedAndSoIsAHostsOwnCommand() {
    Report serve =
        Report.named("serve", "Clashes.").fromTable((arguments, context) -> Table.of(List.of()));
    assertThatThrownBy(
            () ->
                Plimsoll.builder()
                    .plugin(new TestPlugin("a").with(NAMES))
                    .plugin(new TestPlugin("b").with(NAMES).with(serve))
                    .loadPlugins())
        .hasMessageContainingAll(
            "a and b both declare the report names", "core and b both declare the report serve");
  }

  @Test
  void aCatalogKnowsTheReportsBeforeAnythingStarts() {
    try (PluginCatalog catalog =
        Plimsoll.builder()
            .plugin(cluster)
            .plugin(new TestPlugin("mine").with(NAMES))
            .loadPlugins()) {
      assertThat(catalog.plugins()).flatExtracting(LoadedPlugin::reports).containsExactly(NAMES);
      try (Plimsoll plimsoll = catalog.builder().start()) {
        assertThat(names(plimsoll, arguments("type=secrets"))).containsExactly("password");
      }
    }
  }
}
