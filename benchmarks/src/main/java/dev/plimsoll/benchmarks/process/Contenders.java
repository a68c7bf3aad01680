package dev.plimsoll.benchmarks.process;

import dev.plimsoll.benchmarks.cluster.Generator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Our commands and their peers on one cluster, each with its rounds and a check of its answer. */
final class Contenders {
  // The slower a command, the fewer its rounds, so that all of them fit in 25 minutes.
  private static final int QUICK = 7;
  private static final int USUAL = 5;
  private static final int SLOW = 3;
  private static final int SLOWEST = 1;

  final Testbed bed;
  final Timed storage;
  final Timed etcdctlAndJq;
  final Timed storageOfSnapshot;
  final Timed snapshotStatus;
  final Timed nodesOfSnapshot;
  final Timed storageByApi;
  final Timed kubectl;
  final Timed nodes;
  final Timed rawPods;
  final Timed getPod;
  final Timed informer;
  final Timed explainAll;
  final Timed check;
  final Timed serveUntilReady;
  final Timed replicasOfAll;
  final Timed capacityByZone;
  final Timed capacityByWorkload;
  final Timed capacityWithoutZone;
  final Timed explainPod;
  final Timed oneNode;
  final Timed ownersOfPod;
  final Timed replicasOfOne;

  /** What the first to answer found, with which the others must agree. */
  private final Map<String, Double> found = new HashMap<>();

  Contenders(Testbed bed) {
    this.bed = bed;
    int pods = bed.pods();
    Predicate<JsonNode> summedAll = answer -> answer.at("/total/podCount").asInt() == pods;
    Predicate<JsonNode> storedAll = answer -> ofPods(answer, "objects") == pods;

    storage =
        ours(
            "storage",
            USUAL,
            () -> List.of("storage", "--endpoints", bed.endpoint()),
            storedAll.and(answer -> agreesOnBytes((double) ofPods(answer, "valueBytes"))));
    etcdctlAndJq =
        peer(
            "etcdctl and jq",
            SLOW,
            () -> bed.commands().etcdctlAndJq(bed.endpoint()),
            answer ->
                answer.at("/pods/objects").asInt() == pods
                    && agreesOnBytes(answer.at("/pods/bytes").asDouble()));
    storageOfSnapshot =
        ours(
            "storage --snapshot",
            QUICK,
            () -> List.of("storage", "--snapshot", bed.snapshot().toString()),
            storedAll.and(this::agreesOnRevision));
    snapshotStatus =
        peer(
            "etcdctl snapshot status",
            QUICK,
            () -> bed.commands().snapshotStatus(bed.snapshot()),
            this::agreesOnRevision);
    nodesOfSnapshot =
        ours(
            "nodes --snapshot",
            USUAL,
            () -> List.of("nodes", "--snapshot", bed.snapshot().toString()),
            summedAll);
    storageByApi =
        ours(
            "storage by API server",
            SLOW,
            words("storage --set kubernetes.storage=true"),
            storedAll);
    kubectl =
        peer(
            "kubectl get of every type",
            SLOWEST,
            () -> bed.commands().kubectlGet(bed.storedTypes()),
            answer -> answer.asInt() == pods);

    nodes = ours("nodes", USUAL, words("nodes"), summedAll);
    rawPods =
        new Timed(
            label("kubectl get --raw of all pods"),
            USUAL,
            () -> bed.commands().kubectl("get", "--raw", "/api/v1/pods"),
            run ->
                run.output().contains(Generator.podOf(pods / Generator.REPLICAS - 1, 0))
                    && run.output().strip().endsWith("]}"));
    getPod =
        new Timed(
            label("kubectl get pod X"),
            QUICK,
            () ->
                bed.commands()
                    .kubectl("get", "pod", Generator.podOf(0, 0), "-n", Generator.namespaceOf(0)),
            run -> run.output().contains("Running"));
    informer =
        peer(
            "informer",
            SLOW,
            () -> bed.commands().java(InformerPeer.class),
            answer -> answer.asInt() == pods);
    explainAll = ours("vpa explain -A", SLOW, words("vpa explain -A"), has("/pods", pods));
    check =
        ours(
            "check",
            SLOW,
            words("check --fail-on never"),
            answer -> answer.at("/checked/nodes").asInt() == Generator.nodesFor(pods));
    serveUntilReady =
        new Timed(
            label("serve, until ready"),
            SLOW,
            () -> new StreamLoad(bed.cluster(), bed.commands(), pods).untilReady(),
            ready -> true);
    replicasOfAll =
        ours(
            "replicas -A",
            SLOW,
            words("replicas -A"),
            has("/workloads", 2 * pods / Generator.REPLICAS));
    capacityByZone = ours("capacity --by zone", SLOW, words("capacity --by zone"), summedAll);
    capacityByWorkload =
        ours("capacity --by workload", SLOW, words("capacity --by workload"), summedAll);
    capacityWithoutZone =
        ours(
            "capacity --without a zone",
            SLOW,
            words("capacity --without topology.kubernetes.io/zone=zone-0"),
            this::placedAll);

    String in = " -n " + Generator.namespaceOf(0);
    String pod = "pod/" + Generator.podOf(0, 0) + in;
    explainPod =
        ours(
            "vpa explain pod/X",
            QUICK,
            words("vpa explain " + pod),
            answer -> answer.at("/pods/0/autoscaler/name").asString().equals(Generator.nameOf(0)));
    oneNode =
        ours(
            "nodes NAME",
            QUICK,
            words("nodes " + Generator.node(0)),
            answer -> answer.at("/total/podCount").asInt() == pods / Generator.nodesFor(pods));
    ownersOfPod = ours("owners pod/X", QUICK, words("owners " + pod), has("/owners", 2));
    replicasOfOne =
        ours(
            "replicas deploy/X",
            QUICK,
            words("replicas deploy/" + Generator.nameOf(0) + in),
            answer -> answer.at("/workloads/0/replicas").asInt() == Generator.REPLICAS);
  }

  /** Returns the live heap that our server's parts take for each pod. */
  double heapOfPod() throws Exception {
    return (printed(HeapProbe.class) - printed(HeapProbe.class, "without-pods")) / bed.pods();
  }

  double informersHeapOfPod() throws Exception {
    return printed(InformerPeer.class, "weigh") / bed.pods();
  }

  private double printed(Class<?> main, String... arguments) throws Exception {
    return bed.commands().java(main, arguments).json().asDouble();
  }

  private Timed ours(
      String name, int rounds, Callable<List<String>> arguments, Predicate<JsonNode> isRight) {
    return peer(
        name,
        rounds,
        () ->
            bed.commands()
                .plimsoll(
                    Stream.concat(arguments.call().stream(), Stream.of("-o", "json"))
                        .toArray(String[]::new)),
        answer -> answer.get("complete").asBoolean() && isRight.test(answer));
  }

  private Timed peer(String name, int rounds, Callable<Run> command, Predicate<JsonNode> isRight) {
    return new Timed(label(name), rounds, command, run -> isRight.test(run.json()));
  }

  private String label(String name) {
    return "%s, %,d pods".formatted(name, bed.pods());
  }

  private static Callable<List<String>> words(String line) {
    return () -> List.of(line.split(" "));
  }

  private static Predicate<JsonNode> has(String array, int size) {
    return answer -> answer.at(array).size() == size;
  }

  /** jq takes the padding of base64 for data. */
  private boolean agreesOnBytes(double podBytes) {
    return agrees("bytes", podBytes, 2.0 * bed.pods());
  }

  private boolean agreesOnRevision(JsonNode answer) {
    return agrees("revision", answer.get("revision").asDouble(), 0);
  }

  private boolean agrees(String about, double figure, double tolerance) {
    return Math.abs(found.computeIfAbsent(about, first -> figure) - figure) <= tolerance;
  }

  private boolean placedAll(JsonNode drain) {
    long placed =
        drain.get("pods").valueStream().filter(pod -> pod.get("fits").asBoolean(false)).count();
    return placed
        == (long) drain.get("without").size() * bed.pods() / Generator.nodesFor(bed.pods());
  }

  private static long ofPods(JsonNode storage, String figure) {
    return storage
        .get("rows")
        .valueStream()
        .filter(row -> row.get("resource").asString().equals("pods"))
        .mapToLong(row -> row.get(figure).asLong())
        .sum();
  }
}
