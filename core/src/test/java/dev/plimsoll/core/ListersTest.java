package dev.plimsoll.core;

import static dev.plimsoll.core.FakeCluster.POD;
import static dev.plimsoll.core.FakeCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ListersTest {
  private final FakeCluster cluster = new FakeCluster();
  private final AtomicBoolean careless = new AtomicBoolean(true);

  private Plimsoll start() {
    return Plimsoll.builder().plugin(cluster).set("lister.sync-timeout", "50ms").start();
  }

  @Test
  void oneWatchKeepsWhatWasDeclaredAndAWiderRequestListsAgain() {
    cluster.initial.add(pod("a", "1", Map.of(), Map.of("x", 1, "y", 2, "z", 3)));
    try (Plimsoll plimsoll = start()) {
      Lister x = plimsoll.listers().lister(POD, Projection.of("spec.x"));
      Lister y = plimsoll.listers().lister(POD, Projection.of("spec.y"));
      assertThat(cluster.sinks).isEmpty();
      assertThat(x.all())
          .isEqualTo(y.all())
          .singleElement()
          .extracting(pod -> pod.field("spec").members().keySet())
          .isEqualTo(Set.of("x", "y"));
      assertThat(cluster.sinks).hasSize(1);

      assertThat(
              plimsoll
                  .listers()
                  .lister(POD, Projection.of("spec.z"))
                  .all()
                  .get(0)
                  .field("spec.z")
                  .integer())
          .hasValue(3);
      cluster.sinks.get(0).delete("ns", "a");
      assertThat(x.all()).as("the replaced watch is ignored").hasSize(1);
      assertThat(cluster.open).hasValue(1);
    }
    assertThat(cluster.open).hasValue(0);
  }

  @Test
  void aTypeThatIsSlowOrDeniedThrowsAndHoldsUpNoOther() {
    try (Plimsoll plimsoll = start()) {
      Lister slow = plimsoll.listers().lister(ResourceKind.of("", "Secret"), Projection.NONE);
      assertThatThrownBy(slow::all).hasMessage("Secret was not listed within lister.sync-timeout");
      assertThat(plimsoll.listers().lister(POD, Projection.NONE).all()).isEmpty();
      cluster
          .sinks
          .get(0)
          .failed(new PlimsollException(PlimsollException.Code.DENIED, "cannot list secrets"));
      assertThatThrownBy(slow::all).hasMessage("cannot list secrets");
      assertThat(plimsoll.listers().statuses())
          .extracting(SourceStatus::state)
          .containsExactly(SourceStatus.State.SYNCED, SourceStatus.State.DENIED);
    }
  }

  @Test
  void whatRepeatsIsHeldOnce() {
    cluster.initial.add(
        pod("a", "1", Map.of("app", "web"), Map.of("ports", new ArrayList<>(List.of(80)))));
    cluster.initial.add(
        pod("b", "2", Map.of("app", "web"), Map.of("ports", new ArrayList<>(List.of(80)))));
    try (Plimsoll plimsoll = start()) {
      List<KubeObject> pods = plimsoll.listers().lister(POD, Projection.of("spec")).all();
      assertThat(pods.get(0).labels()).isSameAs(pods.get(1).labels());
      assertThat(pods.get(0).field("spec").json().orElseThrow())
          .isSameAs(pods.get(1).field("spec").json().orElseThrow());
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

      Map<String, Value> truth = new TreeMap<>();
      ListerSink sink = source.sinks.get(0);
      for (int step = 0; step < 60; step++) {
        String name = "p" + random.nextInt(6);
        Value pod =
            pod(
                name,
                "u" + random.nextInt(2),
                Map.of("k", "v" + random.nextInt(3)),
                Map.of("nodeName", "n" + random.nextInt(2), "undeclared", step));
        boolean put = random.nextInt(3) > 0;
        truth.compute(name, (key, old) -> put ? pod : null);
        if (random.nextInt(4) == 0) {
          FakeCluster.relist(sink, truth.values());
        } else if (put) {
          sink.put(pod);
        } else {
          sink.delete("ns", name);
        }
        List<KubeObject> all = pods.all();
        assertThat(all)
            .containsExactlyElementsOf(replayed.values())
            .extracting(o -> o.ref().uid())
            .isEqualTo(truth.values().stream().map(v -> v.at("metadata.uid").text()).toList());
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
