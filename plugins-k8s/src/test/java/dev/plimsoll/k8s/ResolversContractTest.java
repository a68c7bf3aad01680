package dev.plimsoll.k8s;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.WEB;
import static dev.plimsoll.fixtures.Scenes.kvpa;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static dev.plimsoll.fixtures.Scenes.pod;
import static dev.plimsoll.fixtures.Scenes.ref;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static dev.plimsoll.fixtures.Scenes.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.EmptyNodesOf;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.RulesOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.FindingsOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PatchOf;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.api.k8s.vpa.ProposedRequests;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.storage.StoragePlugin;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.ResolverContract;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** On a Deployment of two pods, with a VPA of each kind. */
class ResolversContractTest extends ResolverContract<Plimsoll> {
  private static final ObjectRef POD = ref(Kinds.POD, "a");
  private static final ObjectRef DEPLOYMENT = ref(Kinds.DEPLOYMENT, "web");
  private static final ObjectRef KVPA = ref(Katalyst.VPA, "k");

  private static final String SCENE =
      web(SIZED)
          + pod("a, annotations: {kwok.x-k8s.io/usage-cpu: 50m}", SIZED)
          + workload(
              "Deployment",
              "name: web, annotations: {vpa.katalyst.kubewharf.io/enable: 'true',"
                  + " spd.katalyst.kubewharf.io/enable: 'true'}",
              2)
          + object("v1", "Node", "name: a", "status: {capacity: {cpu: '4'}}")
          + vpa("v", "updatePolicy: {updateMode: Initial}", "cpu: 300m")
          + kvpa(
              "k, uid: u1",
              "",
              "containerResources: [{containerName: app, requests: {target: {cpu: 300m}}}]")
          + object(
              "workload.katalyst.kubewharf.io/v1alpha1",
              "ServiceProfileDescriptor",
              "name: profile",
              "spec: {targetRef: {" + WEB + "}}")
          + object(
              "autoscaling.katalyst.kubewharf.io/v1alpha1",
              "VerticalPodAutoscalerRecommendation",
              "name: advice" + ownedBy("name: k, uid: u1"),
              "spec: {}");

  private static List<ResourceType> types;
  private static List<KubeObject> objects;

  @BeforeAll
  static void readScene(@TempDir Path folder) {
    try (Plimsoll files = Hosts.offline(folder, SCENE).start()) {
      types = files.listers().types();
      objects =
          types.stream()
              .map(type -> type.kind().anyVersion())
              .distinct()
              .flatMap(kind -> files.listers().lister(kind, Projection.ALL).all().stream())
              .toList();
    }
  }

  /** Every feature but storage, whose resolver reads a store and no objects. */
  @Override
  protected Plugin plugin() {
    return new Plugin() {
      @Override
      public String name() {
        return "features";
      }

      @Override
      public List<Plugin> includes() {
        return new KubernetesPlugin()
            .includes().stream().filter(feature -> !(feature instanceof StoragePlugin)).toList();
      }
    };
  }

  @Override
  protected Plimsoll start(Plugin cluster, Plugin plugin) {
    return Plimsoll.builder()
        .plugin(cluster)
        .plugin(plugin)
        .set("usage.source", "declared")
        .start();
  }

  @Override
  protected void populate(FakeCluster cluster) {
    types.forEach(cluster::define);
    for (KubeObject object : objects) {
      Map<String, Object> json = new HashMap<>();
      for (String member : List.of("metadata", "spec", "status")) {
        object.field(member).json().ifPresent(value -> json.put(member, value));
      }
      cluster.put(object.ref().resourceKind(), object.namespace(), object.name(), json);
    }
  }

  @Override
  protected List<Example> examples() {
    return List.of(
        example(new ReplicasOf(DEPLOYMENT), scale -> assertThat(scale.replicas()).isEqualTo(2)),
        example(new OwnersOf(POD), named("web-1", "web")),
        example(new PodsOf(DEPLOYMENT), named("a", "b")),
        example(new RelationOf("Service"), relation -> assertThat(relation.inputs()).isNotEmpty()),
        example(
            new UsageOf(POD, "a"),
            usage -> assertThat(usage).containsEntry("cpu", Quantity.parse("50m"))),
        example(
            new NodeSummaryOf("a"),
            node -> assertThat(node.resources().get("cpu").requests()).hasToString("400m")),
        example(new RulesOf(Scenario.NONE), rules -> assertThat(rules).hasSize(1)),
        example(
            new EmptyNodesOf(""),
            nodes ->
                assertThat(
                        nodes
                            .judge(
                                ObjectRef.of(Kinds.DEPLOYMENT, "shop", "web"),
                                Value.of(Map.of()),
                                Map.of("cpu", Quantity.parse("1000")))
                            .fits())
                    .contains(false)),
        example(
            new ForecastOf(Scenario.NONE.draining(List.of("a"))),
            moved ->
                assertThat(moved.pods())
                    .extracting(Placement::fits)
                    .containsExactly(Optional.of(false), Optional.of(false))),
        example(new PlanOf(Scenario.NONE), plan -> assertThat(plan.kept()).containsOnlyKeys("a")),
        example(
            new ProposedRequests(),
            byPod ->
                assertThat(byPod.values())
                    .extracting(requests -> requests.get("cpu"))
                    .containsExactly(Quantity.parse("300m"), Quantity.parse("300m"))),
        example(
            HealthOf.CLUSTER,
            checks ->
                assertThat(checks)
                    .filteredOn(check -> check.noun().equals("node"))
                    .extracting(Check::count)
                    .containsExactly(1)),
        example(new AutoscalerOf(POD), is("v")),
        example(new PatchOf(POD), patch -> assertThat(patch).contains("\"cpu\":\"300m\"")),
        example(
            new ExplanationOf(POD),
            explained ->
                assertThat(
                        explained
                            .containers()
                            .get(0)
                            .proposed()
                            .map(resources -> resources.requests().get("cpu")))
                    .hasValue(Quantity.parse("300m"))),
        example(new PodsOfAutoscaler(ref(AutoscalerOf.VPA, "v")), named("a", "b")),
        example(
            new AuditOf(LabelSelector.EVERYTHING),
            audit -> assertThat(audit.checked()).isEqualTo(2)),
        example(new FindingsOf(stored("k")), findings -> assertThat(findings).isEmpty()),
        example(new Katalyst.VpaOfPod(POD), is("k")),
        example(new Katalyst.VpaOfWorkload(DEPLOYMENT), is("k")),
        example(new Katalyst.WorkloadOf(KVPA), is("web")),
        example(new Katalyst.ProfileOf(KVPA), is("profile")),
        example(new Katalyst.IsEnabled(DEPLOYMENT), enabled -> assertThat(enabled).isTrue()),
        example(new Katalyst.RecommendationsOf(KVPA), named("advice")),
        example(
            new Katalyst.ResourcesOf(KVPA),
            resources -> assertThat(resources.containers()).containsOnlyKeys("app")),
        example(
            new Katalyst.ResizeOf(KVPA, POD),
            resize -> assertThat(resize.resourcesAnnotation()).contains("300m")),
        example(new Katalyst.HasCaughtUp(POD), caughtUp -> assertThat(caughtUp).isTrue()),
        example(new Katalyst.IsLegal(KVPA), legal -> assertThat(legal).isTrue()));
  }

  private static Consumer<ObjectRef> is(String name) {
    return ref -> assertThat(ref.name()).isEqualTo(name);
  }

  private static Consumer<List<ObjectRef>> named(String... names) {
    return refs -> assertThat(refs).extracting(ObjectRef::name).containsExactly(names);
  }

  private static KubeObject stored(String name) {
    return objects.stream().filter(object -> object.name().equals(name)).findFirst().orElseThrow();
  }
}
