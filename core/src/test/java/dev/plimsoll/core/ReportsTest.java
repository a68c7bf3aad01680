package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.FakeStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
              new SourceStatus("omissions", SourceStatus.State.DENIED, "prices are secret"));
    }
  }

  @Test
  void aGapIsASourcesOwnByItsDetailAndNotByItsWords() {
    cluster.fail(new PlimsollException(PlimsollException.Code.DENIED, "no entry"));
    assertThat(sourcesAfter(own -> own)).containsExactly("Pod");
    assertThat(
            sourcesAfter(
                own ->
                    new Reason(own.code(), "reworded", "")
                        .with(own.detail(SourceStatus.class).orElseThrow())))
        .containsExactly("Pod");
    assertThat(sourcesAfter(own -> new Reason(own.code(), own.message(), "")))
        .containsExactly("Pod", "omissions");
  }

  private List<String> sourcesAfter(UnaryOperator<Reason> retell) {
    Report report =
        Report.named("pods", "Goes on without them.")
            .reads(Report.Source.OBJECTS)
            .fromTable(
                (arguments, context) -> {
                  try {
                    return Table.of(context.selection().all(POD));
                  } catch (PlimsollException e) {
                    context.incomplete(retell.apply(Reason.of(e)));
                    return Table.of(List.of());
                  }
                });
    try (Plimsoll plimsoll = start(new TestPlugin("mine"))) {
      return plimsoll.reports().run(report, Arguments.NONE).sources().stream()
          .map(SourceStatus::name)
          .toList();
    }
  }

  @Test
  void aReasonsDetailsAreFoundByTypeAndLeaveItEqual() {
    Reason plain = new Reason("Full", "it is full", "Empty it.");
    Reason detailed = plain.with(POD).with(3).with(SECRET);
    assertThat(detailed)
        .isEqualTo(plain)
        .hasSameHashCodeAs(plain)
        .isNotEqualTo(new Reason("Full", "it is full", ""));
    assertThat(detailed.detail(ResourceKind.class)).hasValue(SECRET);
    assertThat(detailed.detail(Integer.class)).hasValue(3);
    assertThat(plain.detail(Integer.class)).isEmpty();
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

  private static Report asking(Report.Source... declared) {
    return Report.named("cost", "Costs.")
        .reads(declared)
        .fromTable(
            (arguments, context) ->
                Table.of(context.resolve(new Price()).answer().stream().toList()));
  }

  private static List<String> behind(Plimsoll plimsoll, Report report) {
    return plimsoll.reports().run(report, Arguments.NONE).sources().stream()
        .filter(source -> source.state() != SourceStatus.State.SYNCED)
        .map(SourceStatus::name)
        .toList();
  }

  private record Shared(Lister pods) {
    Shared(ResolverContext context) {
      this(context.listers().lister(POD, Projection.NONE));
      pods.listen(new Lister.Listener() {});
    }
  }

  /** The ways in which a resolver may come by its pods. */
  static Stream<Named<Function<ResolverContext, IntSupplier>>> counters() {
    Function<ResolverContext, Lister> pods =
        context -> context.listers().lister(POD, Projection.NONE);
    return Stream.of(
        Named.of("reading", pods.andThen(lister -> () -> lister.all().size())),
        Named.of(
            "on another thread",
            pods.andThen(lister -> () -> CompletableFuture.supplyAsync(lister::all).join().size())),
        Named.of(
            "listening",
            pods.andThen(
                lister -> {
                  lister.listen(new Lister.Listener() {});
                  return () -> 3;
                })),
        Named.of(
            "sharing a listener",
            context -> {
              context.shared(Shared.class, Shared::new);
              return () -> 3;
            }));
  }

  @ParameterizedTest
  @MethodSource("counters")
  void onlyTheTypesThatWereReadForAReportCountWhateverItDeclared(
      Function<ResolverContext, IntSupplier> counter) {
    TestPlugin plugin =
        new TestPlugin("mine")
            .with(
                ResolverProvider.of(
                    Price.class,
                    context -> {
                      IntSupplier count = counter.apply(context);
                      return question -> Resolution.of(count.getAsInt());
                    }));
    Report idle =
        Report.named("idle", "Reads nothing.")
            .reads(Report.Source.OBJECTS)
            .fromTable((arguments, context) -> Table.of(List.of()));
    try (Plimsoll plimsoll =
        Plimsoll.builder().plugin(cluster).plugin(new FakeStore()).plugin(plugin).start()) {
      plimsoll.listers().lister(SECRET, Projection.NONE).all();
      assertThat(behind(plimsoll, asking(Report.Source.OBJECTS))).isEmpty();
      cluster.fail(new PlimsollException(PlimsollException.Code.UNAVAILABLE, "gone"));

      assertThat(behind(plimsoll, asking(Report.Source.OBJECTS))).containsExactly("Pod");
      assertThat(behind(plimsoll, asking(Report.Source.STORAGE))).containsExactly("Pod");
      assertThat(behind(plimsoll, idle)).isEmpty();
    }
  }

  @Test
  void whatAResolverReadForAnotherAskerDoesNotCount() {
    AtomicReference<ResourceKind> kind = new AtomicReference<>(SECRET);
    TestPlugin plugin =
        new TestPlugin("mine")
            .with(
                ResolverProvider.of(
                    Price.class,
                    context ->
                        question ->
                            Resolution.of(
                                context
                                    .listers()
                                    .lister(kind.get(), Projection.NONE)
                                    .all()
                                    .size())));
    try (Plimsoll plimsoll = start(plugin)) {
      plimsoll.resolve(new Price());
      plimsoll.reports().run(asking(), Arguments.NONE);
      kind.set(POD);

      assertThat(plimsoll.reports().run(asking(), Arguments.NONE).sources())
          .extracting(SourceStatus::name)
          .containsExactly("Pod");
    }
  }

  @Test
  void aCellOrAFieldThatThrowsFailsTheRunAndNamesItsPlugin() {
    Table<Integer> rows = Table.of(List.of(1, 0));
    Report cell =
        Report.named("cell", "Divides.")
            .fromTable((arguments, context) -> rows.column("share", Unit.COUNT, n -> 1 / n));
    Report field =
        Report.named("field", "Divides.")
            .from(
                (arguments, context) ->
                    Result.of(rows)
                        .withFields(
                            new Fields()
                                .put(
                                    "deep",
                                    Map.of("shares", Lists.transform(rows.rows(), n -> 1 / n)))));
    try (Plimsoll plimsoll = start(new TestPlugin("mine").with(cell).with(field))) {
      for (Report report : List.of(cell, field)) {
        assertThatThrownBy(() -> plimsoll.reports().run(report, Arguments.NONE))
            .hasMessageContainingAll("plugin mine", "by zero");
      }
    }
  }

  @Test
  void aCellThatCannotLookMakesTheResultIncompleteOrElseEndsItsWriting() {
    AtomicReference<Resolution<Integer>> price = new AtomicReference<>(Resolution.of(1));
    TestPlugin plugin =
        new TestPlugin("mine")
            .with(ResolverProvider.of(Price.class, context -> question -> price.get()));
    Report lazy =
        Report.named("lazy", "Asks late.")
            .fromTable(
                (arguments, context) ->
                    Table.of(List.of(1))
                        .column("price", Unit.COUNT, row -> context.resolve(new Price()).answer()));
    try (Plimsoll plimsoll = start(plugin)) {
      Result whole = plimsoll.reports().run(lazy, Arguments.NONE);
      price.set(Resolution.none(Reason.DENIED, "prices are secret"));

      assertThat(whole.isComplete()).isTrue();
      assertThatThrownBy(() -> whole.table().asFields().iterator().next())
          .hasMessage("prices are secret");
      assertThat(plimsoll.reports().run(lazy, Arguments.NONE).isComplete()).isFalse();
    }
  }
}
