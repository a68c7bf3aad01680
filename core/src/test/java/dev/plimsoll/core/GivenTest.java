package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.testkit.FakeCluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GivenTest {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");
  private static final Projection NODE = Projection.of("spec.nodeName");

  record NodeOf(String pod) implements Question<String> {}

  record Shouted(String pod) implements Question<String> {}

  record Read(Function<Lister, Object> read) implements Question<Object> {}

  private final FakeCluster cluster = new FakeCluster();
  private final AtomicInteger made = new AtomicInteger();

  private static GivenObject pod(String name, String node) {
    return GivenObject.of(
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Pod",
            "metadata",
            Map.of("name", name, "namespace", "shop", "labels", Map.of("on", node)),
            "spec",
            Map.of("nodeName", node, "hostname", "undeclared")));
  }

  private static String nodeOf(Lister pods, String name) {
    return pods.get("shop", name).map(pod -> pod.field("spec.nodeName").text()).orElse("none");
  }

  private Plimsoll start(ResolverProvider<?, ?>... providers) {
    cluster.apply(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop}, spec: {nodeName: n1}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: b, namespace: shop}, spec: {nodeName: n1}}
        """);
    TestPlugin plugin = new TestPlugin("test");
    Stream.of(providers).forEach(plugin::with);
    return Plimsoll.builder().plugin(cluster).plugin(plugin).start();
  }

  private ResolverProvider<Read, Object> reader() {
    return ResolverProvider.of(
        Read.class,
        context -> {
          made.incrementAndGet();
          Lister pods = context.listers().lister(POD, NODE);
          return question -> Resolution.of(question.read.apply(pods));
        });
  }

  private static Object read(Resolvers resolvers, Function<Lister, Object> read) {
    return resolvers.resolve(new Read(read)).answer().orElseThrow();
  }

  private static List<String> names(List<KubeObject> objects) {
    return objects.stream().map(KubeObject::name).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyKindOfReadSeesTheObjectsAndOnlyTheirDeclaredFields(boolean stateless) {
    try (Plimsoll plimsoll = start(stateless ? reader().stateless() : reader())) {
      Resolvers given = plimsoll.given(pod("a", "n2"), pod("c", "n1"));

      assertThat(read(given, pods -> names(pods.all()))).isEqualTo(List.of("a", "b", "c"));
      assertThat(read(given, pods -> names(pods.by(Index.NODE, "n1"))))
          .isEqualTo(List.of("b", "c"));
      assertThat(read(given, pods -> pods.has(Index.NODE, "n2"))).isEqualTo(true);
      assertThat(read(given, pods -> names(pods.select("shop", LabelSelector.parse("on=n2")))))
          .isEqualTo(List.of("a"));
      assertThat(read(given, pods -> pods.get("shop", "c").orElseThrow().field("").json()))
          .isEqualTo(Optional.of(Map.of("spec", Map.of("nodeName", "n1"))));
      assertThat(read(plimsoll, pods -> names(pods.by(Index.NODE, "n1"))))
          .isEqualTo(List.of("a", "b"));
      assertThat(made).hasValue(stateless ? 1 : 6);
    }
  }

  @Test
  void anotherThreadSeesNothingOfThemMeanwhile() {
    try (Plimsoll plimsoll = start(reader().stateless())) {
      Object both =
          read(
              plimsoll.given(pod("a", "n2")),
              pods ->
                  nodeOf(pods, "a")
                      + CompletableFuture.supplyAsync(
                              () -> read(plimsoll, others -> nodeOf(others, "a")))
                          .join());

      assertThat(both).isEqualTo("n2n1");
    }
  }

  @Test
  void aResolverThatRemembersLeaksNothingEvenWhenAStatelessOneAsksIt() {
    ResolverProvider<NodeOf, String> remembering =
        ResolverProvider.of(
            NodeOf.class,
            context -> {
              Lister pods = context.listers().lister(POD, NODE);
              Map<String, String> known = new ConcurrentHashMap<>();
              return question ->
                  Resolution.of(known.computeIfAbsent(question.pod, name -> nodeOf(pods, name)));
            });
    ResolverProvider<Shouted, String> asking =
        ResolverProvider.<Shouted, String>of(
                Shouted.class,
                context -> question -> context.resolve(new NodeOf(question.pod)).map(n -> n + "!"))
            .stateless();
    try (Plimsoll plimsoll = start(remembering, asking)) {
      assertThat(plimsoll.given(pod("a", "n2")).resolve(new Shouted("a")).answer()).contains("n2!");
      assertThat(plimsoll.resolve(new Shouted("a")).answer()).contains("n1!");
      assertThat(plimsoll.given(pod("a", "n3")).resolve(new Shouted("a")).answer()).contains("n3!");
    }
  }

  @Test
  void aGeneratedNameHidesNothingAndTheCallersTreeIsCopied() {
    Map<String, Object> spec = new HashMap<>(Map.of("nodeName", "n2"));
    GivenObject pod =
        GivenObject.of(
                Map.of(
                    "apiVersion",
                    "v1",
                    "kind",
                    "Pod",
                    "metadata",
                    Map.of("generateName", "a"),
                    "spec",
                    spec))
            .inNamespace("shop");
    spec.put("nodeName", "changed");
    try (Plimsoll plimsoll = start(reader())) {
      assertThat(pod.ref().name()).matches("a[A-Z]{5}");
      assertThat(read(plimsoll.given(pod), pods -> nodeOf(pods, pod.ref().name()))).isEqualTo("n2");
    }
  }

  @Test
  void aBadObjectIsTheReasonForNoAnswer() {
    Map<String, Object> endless = new HashMap<>();
    endless.put("spec", endless);
    Function<Object, Map<String, ?>> having =
        metadata -> Map.of("apiVersion", "v1", "kind", "Pod", "metadata", metadata);
    Map<String, Map<String, ?>> bad =
        Map.of(
            "apiVersion is missing", Map.of(),
            "nested too deeply", endless,
            "java.time.Duration, which is not JSON", Map.of("spec", Duration.ZERO),
            "metadata is not an object", having.apply("a"),
            "neither a name nor a generateName", having.apply(Map.of()),
            "metadata.name is not a string", having.apply(Map.of("name", 7)),
            "metadata.namespace is missing", having.apply(Map.of("name", "a")),
            "metadata.labels is not an object", having.apply(Map.of("name", "a", "labels", 1)));
    try (Plimsoll plimsoll = start(reader())) {
      bad.forEach(
          (words, tree) -> {
            Resolution<?> answer =
                plimsoll.given(GivenObject.of(tree)).resolve(new Read(Lister::all));
            assertThat(answer.answer()).isEmpty();
            assertThat(answer.reasons()).extracting(Reason::code).containsExactly(Reason.MALFORMED);
            assertThat(answer.reasons().get(0).message()).contains(words);
          });
    }
  }
}
