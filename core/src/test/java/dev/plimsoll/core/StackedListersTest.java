package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.FakeCluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StackedListersTest {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");
  private static final Projection NODE = Projection.of("spec.nodeName");

  private final FakeCluster cluster = new FakeCluster();
  private final FakeCluster chart = new FakeCluster();
  private final FakeCluster patch = new FakeCluster();

  private static Function<Settings, Optional<ListerSource>> sourceOf(FakeCluster fake) {
    return fake.listers().get(0)::source;
  }

  private static void put(FakeCluster source, String name, String node) {
    source.put(POD, "shop", name, Map.of("spec", Map.of("nodeName", node)));
  }

  private Plimsoll stack() {
    return Plimsoll.builder()
        .plugin(
            new TestPlugin("layers")
                .with(ListerProvider.overlay("patch", 2, sourceOf(patch)))
                .with(ListerProvider.of("cluster", sourceOf(cluster)))
                .with(ListerProvider.overlay("chart", 1, sourceOf(chart))))
        .start();
  }

  @Test
  void aHigherSourcesObjectHidesALowerOnesOfTheSameName() {
    List.of("a", "b", "c").forEach(name -> put(cluster, name, "old"));
    List.of("b", "c", "d").forEach(name -> put(chart, name, "new"));
    put(patch, "c", "old");
    try (Plimsoll plimsoll = stack()) {
      Lister pods = plimsoll.listers().lister(POD, NODE);
      assertThat(pods.all())
          .extracting(KubeObject::name, KubeObject::source)
          .containsExactly(
              tuple("a", "cluster"), tuple("b", "chart"), tuple("c", "patch"), tuple("d", "chart"));
      assertThat(pods.by(Index.NODE, "old")).extracting(KubeObject::name).containsExactly("a", "c");
      assertThat(pods.count(Index.NODE, "old")).isEqualTo(2);
      assertThat(pods.count(Index.NODE, "new")).isEqualTo(2);
    }
  }

  @Test
  void aListenerHearsOnlyOfWhatIsVisible() {
    put(cluster, "a", "old");
    put(chart, "a", "new");
    List<String> heard = new CopyOnWriteArrayList<>();
    try (Plimsoll plimsoll = stack()) {
      plimsoll
          .listers()
          .lister(POD, NODE)
          .listen(
              new Lister.Listener() {
                @Override
                public void created(KubeObject pod) {
                  heard.add("created " + pod.source());
                }

                @Override
                public void updated(KubeObject before, KubeObject after) {
                  heard.add("now " + after.field("spec.nodeName").text());
                }

                @Override
                public void deleted(KubeObject pod) {
                  heard.add("deleted");
                }
              });
      put(cluster, "a", "hidden");
      put(cluster, "b", "");
      await().until(() -> heard.size() == 2);
      chart.delete(POD, "shop", "a");
      await().until(() -> heard.size() == 3);
      cluster.delete(POD, "shop", "a");
      await().until(() -> heard.size() == 4);
    }
    assertThat(heard).containsExactly("created chart", "created cluster", "now hidden", "deleted");
  }

  @Test
  void ofTwoClustersTheHigherIsUsedUnlessTheOtherIsNamed() {
    put(cluster, "a", "");
    put(chart, "b", "");
    Plugin both =
        new TestPlugin("both")
            .with(ListerProvider.of("low", sourceOf(cluster)))
            .with(ListerProvider.of("high", 5, sourceOf(chart)));
    try (Plimsoll usual = Plimsoll.builder().plugin(both).start();
        Plimsoll named = Plimsoll.builder().plugin(both).set("lister.provider", "low").start()) {
      assertThat(usual.listers().lister(POD, NODE).all())
          .extracting(KubeObject::name)
          .containsExactly("b");
      assertThat(named.listers().lister(POD, NODE).all())
          .extracting(KubeObject::name)
          .containsExactly("a");
    }
  }

  @Test
  void aListerOfOneNameKeepsNoOtherObject() {
    put(cluster, "a", "");
    put(cluster, "b", "");
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(cluster).start()) {
      Lister one = plimsoll.listers().listerOfName(POD, "shop", "b", NODE);
      assertThat(one.all()).extracting(KubeObject::name).containsExactly("b");
      put(cluster, "c", "");
      cluster.delete(POD, "shop", "b");
      assertThat(one.all()).isEmpty();
    }
  }
}
