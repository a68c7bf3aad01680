package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.testkit.FakeCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ListersTest {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");

  private final FakeCluster cluster = new FakeCluster();
  private final AtomicBoolean careless = new AtomicBoolean(true);

  private final List<ListerSink> sinks = new CopyOnWriteArrayList<>();

  /** The cluster, but with its sinks in the test's hands, and never an answer about Secrets. */
  private Plimsoll start() {
    Function<ListerSource, ListerSource> tap =
        source ->
            new ListerSource() {
              @Override
              public List<ResourceType> types() {
                return source.types();
              }

              @Override
              public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
                sinks.add(sink);
                return kind.kind().equals("Secret") ? () -> {} : source.watch(kind, fields, sink);
              }
            };
    Plugin tapped =
        new Plugin() {
          @Override
          public String name() {
            return "tapped";
          }

          @Override
          public List<ListerProvider> listers() {
            return List.of(
                ListerProvider.of(
                    name(), settings -> cluster.listers().get(0).source(settings).map(tap)));
          }
        };
    return Plimsoll.builder().plugin(tapped).set("lister.sync-timeout", "50ms").start();
  }

  private static void put(
      FakeCluster into, String name, String uid, Map<String, String> labels, Map<String, ?> spec) {
    into.put(
        POD, "ns", name, Map.of("metadata", Map.of("uid", uid, "labels", labels), "spec", spec));
  }

  @Test
  void oneWatchKeepsWhatWasDeclaredAndAWiderRequestListsAgain() {
    put(cluster, "a", "1", Map.of(), Map.of("x", 1, "y", 2, "z", 3));
    try (Plimsoll plimsoll = start()) {
      Lister x = plimsoll.listers().lister(POD, Projection.of("spec.x"));
      Lister y = plimsoll.listers().lister(POD, Projection.of("spec.y"));
      assertThat(sinks).isEmpty();
      assertThat(x.all())
          .isEqualTo(y.all())
          .singleElement()
          .extracting(pod -> pod.field("spec").members().keySet())
          .isEqualTo(Set.of("x", "y"));
      assertThat(sinks).hasSize(1);

      assertThat(
              plimsoll
                  .listers()
                  .lister(POD, Projection.of("spec.z"))
                  .all()
                  .get(0)
                  .field("spec.z")
                  .integer())
          .hasValue(3);
      sinks.get(0).delete("ns", "a");
      assertThat(x.all()).as("the replaced watch is ignored").hasSize(1);
      assertThat(cluster.watches()).isEqualTo(1);
    }
    assertThat(cluster.watches()).isEqualTo(0);
  }

  @Test
  void objectsComeByNamespaceAndThenByName() {
    cluster.put(POD, "b", "y", Map.of());
    cluster.put(POD, "a-b", "w", Map.of());
    cluster.put(POD, "a", "z", Map.of());
    cluster.put(POD, "b", "x", Map.of());
    cluster.put(POD, "a", "y", Map.of());
    try (Plimsoll plimsoll = start()) {
      assertThat(plimsoll.listers().lister(POD, Projection.NONE).all())
          .extracting(pod -> pod.namespace() + "/" + pod.name())
          .containsExactly("a/y", "a/z", "a-b/w", "b/x", "b/y");
    }
  }

  @Test
  void aTypeThatIsSlowOrDeniedThrowsAndHoldsUpNoOther() {
    try (Plimsoll plimsoll = start()) {
      Lister slow = plimsoll.listers().lister(ResourceKind.of("", "Secret"), Projection.NONE);
      assertThatThrownBy(slow::all).hasMessage("Secret was not listed within lister.sync-timeout");
      assertThat(plimsoll.listers().lister(POD, Projection.NONE).all()).isEmpty();
      sinks
          .get(0)
          .failed(new PlimsollException(PlimsollException.Code.DENIED, "cannot list secrets"));
      assertThatThrownBy(slow::all).hasMessage("cannot list secrets");
      assertThat(plimsoll.listers().statuses())
          .extracting(SourceStatus::state)
          .containsExactly(SourceStatus.State.SYNCED, SourceStatus.State.DENIED);
    }
  }

  /** Replaying the notifications must rebuild the picture, and each index must equal a scan. */
  @Property(seed = "1", tries = 100)
  void indexesAndNotificationsFollowEveryChange(@ForAll Random random) {
    FakeCluster source = new FakeCluster();
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(source).start()) {
      Lister pods = plimsoll.listers().lister(POD, Projection.of("spec.nodeName"));
      Map<String, KubeObject> replayed = new TreeMap<>();
      List<Boolean> wellFormed = new ArrayList<>();
      pods.listen(
          new Lister.Listener() {
            @Override
            public void deleted(KubeObject object) {
              if (careless.getAndSet(false)) {
                throw new IllegalStateException("a careless listener");
              }
            }
          });
      pods.listen(
          new Lister.Listener() {
            @Override
            public void created(KubeObject object) {
              wellFormed.add(replayed.put(object.name(), object) == null);
            }

            @Override
            public void updated(KubeObject before, KubeObject after) {
              wellFormed.add(
                  before.equals(replayed.put(after.name(), after))
                      && !before.equals(after)
                      && before.ref().equals(after.ref()));
            }

            @Override
            public void deleted(KubeObject object) {
              wellFormed.add(replayed.remove(object.name(), object));
            }
          });

      Map<String, String> truth = new TreeMap<>();
      for (int step = 0; step < 60; step++) {
        String name = "p" + random.nextInt(6);
        if (random.nextInt(4) == 0) {
          source.fail(new PlimsollException(PlimsollException.Code.UNAVAILABLE, "cut off"));
        }
        if (random.nextInt(3) > 0) {
          truth.put(name, "u" + random.nextInt(2));
          put(
              source,
              name,
              truth.get(name),
              Map.of("k", "v" + random.nextInt(3)),
              Map.of("nodeName", "n" + random.nextInt(2), "undeclared", step));
        } else {
          truth.remove(name);
          source.delete(POD, "ns", name);
        }
        if (pods.status().state() == SourceStatus.State.STALE) {
          source.recover();
        }
        List<KubeObject> all = pods.all();
        assertThat(all)
            .containsExactlyElementsOf(replayed.values())
            .extracting(o -> o.ref().uid())
            .isEqualTo(List.copyOf(truth.values()));
        assertThat(pods.by(Index.NODE, "n1"))
            .isEqualTo(
                all.stream().filter(o -> o.field("spec.nodeName").text().equals("n1")).toList());
        assertThat(pods.select("ns", LabelSelector.parse("k in (v0,v2)")))
            .isEqualTo(all.stream().filter(o -> !o.labels().containsValue("v1")).toList());
      }
      assertThat(wellFormed).containsOnly(true);
    }
  }
}
