package dev.plimsoll.k8s.nodes;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.feed.Metadata;
import dev.plimsoll.spi.feed.PodRelation;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.testkit.FakeCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** On a source that the test drives, against relations worked out afresh from plain maps. */
class FeedTest {
  private static final Set<String> KINDS =
      Set.of("Pod", "Namespace", "ReplicaSet", "Deployment", "Service");

  /** An object of the model; a Service selects by {@code app}, and a pod has it as a label. */
  private record Thing(
      String kind,
      String name,
      String uid,
      String app,
      String node,
      boolean hasIp,
      Optional<Thing> owner) {
    void putInto(FakeCluster cluster) {
      List<Object> owners =
          owner
              .<List<Object>>map(
                  o ->
                      List.of(
                          Map.of(
                              "apiVersion",
                              "apps/v1",
                              "kind",
                              o.kind,
                              "name",
                              o.name,
                              "uid",
                              o.uid,
                              "controller",
                              true)))
              .orElse(List.of());
      cluster.put(
          resourceKind(),
          namespace(),
          name,
          Map.of(
              "metadata",
              Map.of("uid", uid, "labels", Map.of("app", app), "ownerReferences", owners),
              "spec",
              Map.of("nodeName", node, "selector", app.isEmpty() ? Map.of() : Map.of("app", app)),
              "status",
              hasIp ? Map.of("podIP", "10.0.0.1") : Map.of()));
    }

    ResourceKind resourceKind() {
      return ResourceKind.of(
          switch (kind) {
            case "ReplicaSet", "Deployment" -> "apps";
            case "Pet" -> "example.com";
            default -> "";
          },
          kind);
    }

    String namespace() {
      return kind.equals("Namespace") ? "" : "ns";
    }
  }

  private static final class Model {
    final FakeCluster cluster = new FakeCluster();
    final Map<List<String>, Thing> things = new HashMap<>();

    void change(Random random) {
      String kind =
          List.of("Pod", "Pod", "Pod", "Namespace", "ReplicaSet", "Deployment", "Service")
              .get(random.nextInt(7));
      String name =
          kind.equals("Namespace") ? "ns" : "x" + random.nextInt(kind.equals("Pod") ? 5 : 2);
      Optional<Thing> owner =
          Optional.ofNullable(
              things.get(
                  List.of(
                      kind.equals("Pod")
                          ? "ReplicaSet"
                          : kind.equals("ReplicaSet") ? "Deployment" : "",
                      "x" + random.nextInt(3))));
      Thing thing =
          new Thing(
              kind,
              name,
              kind + name + random.nextInt(2),
              List.of("", "a", "b").get(random.nextInt(3)),
              List.of("", "n1", "n2").get(random.nextInt(3)),
              random.nextInt(4) > 0,
              owner);
      if (random.nextInt(5) == 0) {
        things.remove(List.of(kind, name));
        cluster.delete(thing.resourceKind(), thing.namespace(), name);
      } else {
        things.put(List.of(kind, name), thing);
        thing.putInto(cluster);
      }
    }

    Optional<Thing> ownerOf(Thing thing) {
      return thing.owner.flatMap(
          owner ->
              things.values().stream().filter(other -> other.uid.equals(owner.uid)).findFirst());
    }

    /** Returns each related object's label, by UID. */
    Map<String, String> related(String node, Set<String> kinds) {
      return things.values().stream()
          .filter(pod -> pod.kind.equals("Pod") && pod.node.equals(node))
          .flatMap(
              pod ->
                  Stream.concat(
                      Stream.of(Optional.of(pod), ownerOf(pod), ownerOf(pod).flatMap(this::ownerOf))
                          .flatMap(Optional::stream),
                      things.values().stream()
                          .filter(
                              t ->
                                  t.kind.equals("Namespace")
                                      || (t.kind.equals("Service")
                                          && pod.hasIp
                                          && !t.app.isEmpty()
                                          && t.app.equals(pod.app)))))
          .filter(thing -> kinds.contains(thing.kind))
          .distinct()
          .collect(toMap(Thing::uid, Thing::app));
    }
  }

  /** Replays events, and fails on any that is out of turn. */
  private record Agent(
      String node,
      Set<String> kinds,
      MetadataFeed.Subscriber subscriber,
      Map<String, Metadata> known) {
    Map<String, String> read(int most) {
      Stream.generate(subscriber::poll)
          .limit(most)
          .takeWhile(Optional::isPresent)
          .map(Optional::orElseThrow)
          .forEach(
              event -> {
                String uid = event.object().ref().uid();
                Metadata before =
                    event.change() == MetadataFeed.Change.DELETE
                        ? known.remove(uid)
                        : known.put(uid, event.object());
                assertThat(before == null)
                    .as("%s of %s", event.change(), uid)
                    .isEqualTo(event.change() == MetadataFeed.Change.CREATE);
                assertThat(
                        event.change() == MetadataFeed.Change.UPDATE
                            && event.object().equals(before))
                    .as("an update of nothing")
                    .isFalse();
              });
      return known.values().stream()
          .collect(toMap(object -> object.ref().uid(), object -> object.labels().get("app")));
    }
  }

  @Property(seed = "1", tries = 60)
  void replayingGivesExactlyTheRelatedObjects(@ForAll Random random) {
    Model model = new Model();
    try (Plimsoll plimsoll =
        Plimsoll.builder().plugin(model.cluster).plugin(new KubernetesPlugin()).start()) {
      plimsoll.feed().prepare(KINDS);
      List<Agent> agents = new ArrayList<>();
      for (int round = 0; round < 5; round++) {
        String node = "n" + (1 + random.nextInt(2));
        Set<String> kinds =
            random.nextBoolean() ? KINDS : Set.of("Deployment", "Service", "Unheard");
        agents.add(
            new Agent(
                node, kinds, plimsoll.feed().subscribe(node, kinds, () -> {}), new HashMap<>()));
        for (int step = 0; step < 40; step++) {
          model.change(random);
          agents.get(random.nextInt(agents.size())).read(random.nextInt(3));
        }
        for (Agent agent : agents) {
          await()
              .pollInSameThread()
              .pollInterval(Duration.ofMillis(1))
              .until(() -> agent.read(1000), model.related(agent.node, agent.kinds)::equals);
        }
        if (random.nextInt(3) == 0) {
          agents.remove(0).subscriber.close();
        }
      }
      assertThat(plimsoll.feed().subscribers()).isEqualTo(agents.size());
    }
  }

  @Test
  void aPluginCanRelateAnotherKindAndSubscribersAreLimited() {
    Plugin pets =
        new Plugin() {
          @Override
          public String name() {
            return "pets";
          }

          @Override
          public List<ResolverProvider<?, ?>> resolvers() {
            return List.of(
                ResolverProvider.of(
                    RelationOf.class,
                    context ->
                        question ->
                            !question.kind().equals("Pet")
                                ? Resolution.pass()
                                : Resolution.of(
                                    new PodRelation() {
                                      private final Lister lister =
                                          context
                                              .listers()
                                              .lister(
                                                  ResourceKind.of("example.com", "Pet"),
                                                  Metadata.FIELDS);

                                      @Override
                                      public List<Metadata> relatedTo(KubeObject pod) {
                                        return lister.inNamespace(pod.namespace()).stream()
                                            .map(Metadata::of)
                                            .toList();
                                      }

                                      @Override
                                      public List<Input> inputs() {
                                        return List.of();
                                      }
                                    })));
          }
        };
    Model model = new Model();
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(model.cluster)
            .plugin(new KubernetesPlugin())
            .plugin(pets)
            .set("feed.max-subscribers", "1")
            .start()) {
      Agent agent =
          new Agent(
              "n1",
              Set.of("Pet"),
              plimsoll.feed().subscribe("n1", Set.of("Pet"), () -> {}),
              new HashMap<>());
      plimsoll.listers().lister(ResourceKind.of("example.com", "Pet"), Projection.NONE).all();
      new Thing("Pet", "rex", "pet", "a", "", false, Optional.empty()).putInto(model.cluster);
      new Thing("Pod", "p", "pod", "a", "n1", false, Optional.empty()).putInto(model.cluster);
      await().until(() -> agent.read(9), Map.of("pet", "a")::equals);
      assertThatThrownBy(() -> plimsoll.feed().subscribe("n2", Set.of("Pet"), () -> {}))
          .hasMessageContaining("feed.max-subscribers");
    }
  }
}
