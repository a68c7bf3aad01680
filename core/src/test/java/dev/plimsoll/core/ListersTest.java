package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
      assertThat(x.all().get(0).field("spec").members()).containsOnlyKeys("x");
      assertThat(y.all().get(0).field("spec").members()).containsOnlyKeys("y");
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
      Map<String, KubeObject> replayed = new ConcurrentSkipListMap<>();
      List<Boolean> wellFormed = new CopyOnWriteArrayList<>();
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
        assertThat(all).extracting(o -> o.ref().uid()).isEqualTo(List.copyOf(truth.values()));
        assertThat(pods.by(Index.NODE, "n1"))
            .isEqualTo(
                all.stream().filter(o -> o.field("spec.nodeName").text().equals("n1")).toList());
        assertThat(pods.select("ns", LabelSelector.parse("k in (v0,v2)")))
            .isEqualTo(all.stream().filter(o -> !o.labels().containsValue("v1")).toList());
      }
      awaitEnd(source, replayed);
      assertThat(pods.all()).containsExactlyElementsOf(replayed.values());
      assertThat(wellFormed).containsOnly(true);
    }
  }

  /** A listener hears in order, so once it knows of one more pod it knows of all before. */
  private static void awaitEnd(FakeCluster source, Map<String, KubeObject> replayed) {
    source.put(POD, "ns", "zz", Map.of());
    await().pollInterval(Duration.ofMillis(1)).until(() -> replayed.containsKey("zz"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFieldThatWasNotDeclaredFailsWhoeverElseKeepsIt(boolean keptForAnother) {
    put(cluster, "a", "1", Map.of(), Map.of("x", 1, "nodeName", "n", "deep", Map.of("y", 2)));
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(cluster).start()) {
      if (keptForAnother) {
        plimsoll.listers().lister(POD, Projection.ALL).all();
      }
      Lister pods = plimsoll.listers().lister(POD, Projection.of("spec.x", "spec.absent"));
      KubeObject pod = pods.all().get(0);
      Index<String> byY = object -> List.of(object.field("spec.deep.y").text());

      assertThat(pod.field("spec.absent").isPresent()).isFalse();
      assertThatThrownBy(() -> pod.field("spec.deep.y"))
          .hasMessageContaining("spec.deep.y was read but not declared");
      assertThatThrownBy(() -> pod.field("spec").get("deep")).hasMessageContaining("spec.deep");
      assertThatThrownBy(() -> pod.annotation("team")).hasMessageContaining("metadata.annotations");
      assertThatThrownBy(() -> pods.by(byY, "2")).hasMessageContaining("spec.deep.y");
      assertThatThrownBy(() -> pods.by(Index.NODE, "n")).hasMessageContaining("spec.nodeName");
    }
  }

  @Test
  void aBlockedListenerHoldsUpNobodyAndCatchesUpWithWhatWasMerged() {
    Semaphore gate = new Semaphore(0);
    CountDownLatch blocked = new CountDownLatch(1);
    Map<String, KubeObject> replayed = new ConcurrentSkipListMap<>();
    AtomicInteger updates = new AtomicInteger();
    AtomicInteger warnings = new AtomicInteger();
    AtomicInteger heardByOther = new AtomicInteger();
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(cluster).start()) {
      Lister pods = plimsoll.listers().lister(POD, Projection.of("spec.x"));
      pods.listen(
          new Lister.Listener() {
            @Override
            public void created(KubeObject pod) {
              if (pod.name().equals("a")) {
                blocked.countDown();
                gate.acquireUninterruptibly();
              }
              replayed.put(pod.name(), pod);
            }

            @Override
            public void updated(KubeObject before, KubeObject after) {
              updates.incrementAndGet();
              replayed.put(after.name(), after);
            }

            @Override
            public void fellBehind() {
              warnings.incrementAndGet();
            }
          });
      pods.listen(
          new Lister.Listener() {
            @Override
            public void updated(KubeObject before, KubeObject after) {
              heardByOther.set((int) after.field("spec.x").integer().orElseThrow());
            }
          });
      put(cluster, "a", "1", Map.of(), Map.of("x", 0));
      await().until(() -> blocked.getCount() == 0);
      for (int x = 1; x <= 5000; x++) {
        put(cluster, "a", "1", Map.of(), Map.of("x", x));
      }
      put(cluster, "brief", "2", Map.of(), Map.of());
      cluster.delete(POD, "ns", "brief");

      assertThat(pods.all().get(0).field("spec.x").integer()).hasValue(5000);
      await().until(() -> heardByOther.get() == 5000);
      gate.release();
      awaitEnd(cluster, replayed);
      assertThat(pods.all()).containsExactlyElementsOf(replayed.values());
      assertThat(updates).hasValue(4096 + 1);
      assertThat(warnings).hasValue(1);
    }
  }

  @Test
  void aListenerMayReadFieldsThatMakeItsOwnTypeBeListedAgain() {
    List<String> read = new CopyOnWriteArrayList<>();
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(cluster).start()) {
      plimsoll
          .listers()
          .lister(POD, Projection.NONE)
          .listen(
              new Lister.Listener() {
                @Override
                public void created(KubeObject pod) {
                  plimsoll
                      .listers()
                      .lister(POD, Projection.of("spec.y"))
                      .all()
                      .forEach(wider -> read.add(wider.field("spec.y").text()));
                }
              });
      put(cluster, "a", "1", Map.of(), Map.of("y", "why"));

      await().untilAsserted(() -> assertThat(read).containsExactly("why"));
    }
  }
}
