package dev.plimsoll.k8s.simulation;

import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.tools.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real etcd, kube-apiserver, kube-controller-manager and kube-scheduler, with stand-ins for what
 * needs machines: the kubelets, which start and end pods at once, and the node controller.
 */
final class ControlPlane implements AutoCloseable {
  private static final String READY =
      "{'status': {'phase': 'Running', 'conditions': [{'type': 'Ready', 'status': '%s'}]}}";

  /** kubectl drain tries a refused eviction again after five seconds. */
  private static final Duration DRAIN_RETRY = Duration.ofSeconds(5);

  private static final Duration QUIET = Duration.ofSeconds(2);

  final ApiServer api;

  private final Etcd etcd = Etcd.builder().start();
  private final Plimsoll watcher;
  private final Lister pods;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ExecutorService kubelets = Executors.newFixedThreadPool(8);
  private final AtomicInteger chores = new AtomicInteger();
  private final AtomicLong changes = new AtomicLong();
  private final Set<String> failed = ConcurrentHashMap.newKeySet();
  private final Set<String> cordoned = ConcurrentHashMap.newKeySet();
  private final List<Process> drains = new ArrayList<>();
  private final AtomicInteger barriers = new AtomicInteger();

  ControlPlane() {
    api = ApiServer.start(etcd, "--enable-admission-plugins=ExtendedResourceToleration");
    api.startControllers();
    api.startScheduler();
    watcher = Hosts.live(api.kubeconfig()).start();
    pods =
        watcher
            .listers()
            .lister(
                Kinds.POD,
                Projection.of(
                    "spec.nodeName",
                    "spec.tolerations",
                    "status.phase",
                    "metadata.deletionTimestamp"));
    pods.listen(
        new Lister.Listener() {
          @Override
          public void created(KubeObject pod) {
            tend(pod);
          }

          @Override
          public void updated(KubeObject before, KubeObject after) {
            tend(after);
          }

          @Override
          public void deleted(KubeObject pod) {
            note(pod);
          }
        });
    World.COMMON.forEach(this::apply);
    apply(
        "{'apiVersion': 'v1', 'kind': 'Node', 'metadata': {'name': 'barrier', 'labels': {'world':"
            + " 'none'}}, 'status': {'capacity': {'pods': 110}}}");
  }

  private void note(KubeObject pod) {
    changes.addAndGet(pod.namespace().equals("default") ? 0 : 1);
  }

  private void tend(KubeObject pod) {
    note(pod);
    String node = pod.field("spec.nodeName").text();
    if (node.isEmpty() || failed.contains(node)) {
      return;
    }
    if (pod.field("metadata.deletionTimestamp").isPresent()) {
      chore(
          "DELETE",
          path(pod),
          "{'gracePeriodSeconds': 0, 'preconditions': {'uid': '" + pod.ref().uid() + "'}}");
    } else if (pod.field("status.phase").text().equals("Pending")) {
      chore("PATCH", path(pod) + "/status", READY.formatted("True"));
    }
  }

  private void chore(String method, String path, String json) {
    chores.incrementAndGet();
    kubelets.execute(
        () -> {
          try {
            send(method, path, json);
          } catch (IllegalStateException gone) {
            // The pod has been deleted meanwhile.
          } finally {
            chores.decrementAndGet();
          }
        });
  }

  private static String path(KubeObject pod) {
    return "/api/v1/namespaces/" + pod.namespace() + "/pods/" + pod.name();
  }

  /** Sends JSON that may have single quotes. */
  Value send(String method, String path, String json) {
    return Hosts.json(api.send(method, path, json.replace('\'', '"')));
  }

  static String collection(String apiVersion, String kind, String namespace) {
    String plural = kind.toLowerCase(Locale.ROOT) + (kind.endsWith("s") ? "es" : "s");
    return (apiVersion.equals("v1") ? "/api/" : "/apis/")
        + apiVersion
        + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
        + "/"
        + plural;
  }

  /**
   * Creates an object, or merges it into the one of its name. One that admission refuses is left
   * out.
   */
  void apply(String json) {
    Value object = Hosts.json(json.replace('\'', '"'));
    String path =
        collection(
            object.get("apiVersion").text(),
            object.get("kind").text(),
            object.at("metadata.namespace").text());
    try {
      send("POST", path, json);
    } catch (IllegalStateException e) {
      if (e.getMessage().contains("AlreadyExists")) {
        send("PATCH", path + "/" + object.at("metadata.name").text(), json);
      } else if (!object.get("kind").text().equals("Pod")) {
        throw e;
      }
    }
  }

  /** Does the same for each of many worlds, some at a time. */
  <T> void forEach(Collection<T> all, Consumer<T> step) {
    Semaphore turns = new Semaphore(8);
    all.stream()
        .map(
            one -> {
              turns.acquireUninterruptibly();
              return CompletableFuture.runAsync(() -> step.accept(one), threads)
                  .whenComplete((done, failure) -> turns.release());
            })
        .toList()
        .forEach(CompletableFuture::join);
  }

  /**
   * Has a node join cordoned, so that only DaemonSets' pods go there until it is {@link #open}ed.
   */
  void join(String node) {
    apply(node.replace("'spec': {", "'spec': {'unschedulable': true, "));
  }

  void open(String node) {
    send("PATCH", "/api/v1/nodes/" + node, "{'spec': {'unschedulable': false}}");
  }

  /** Does what the node controller does in the five minutes after a node has gone silent. */
  void fail(String node) {
    failed.add(node);
    send(
        "PATCH",
        "/api/v1/nodes/" + node + "/status",
        "{'status': {'conditions': [{'type': 'Ready', 'status': 'Unknown'}]}}");
    taint(node, false, "node.kubernetes.io/unreachable", "NoSchedule", "NoExecute");
  }

  /**
   * Marks the pods of the failed nodes as not ready, and deletes those that do not tolerate that
   * for ever.
   */
  void evictFromFailedNodes() {
    for (String node : failed) {
      for (KubeObject pod : pods.by(Index.NODE, node)) {
        chore("PATCH", path(pod) + "/status", READY.formatted("False"));
        if (pod.field("spec.tolerations").elements().stream()
            .anyMatch(
                one ->
                    one.get("key").text().endsWith("/unreachable")
                        && one.get("tolerationSeconds").isPresent())) {
          chore("DELETE", path(pod), "{'gracePeriodSeconds': 1}");
        }
      }
    }
  }

  /** Has a node's kubelet work again. */
  void revive(String node) {
    failed.remove(node);
    send(
        "PATCH",
        "/api/v1/nodes/" + node + "/status",
        "{'status': {'conditions': [{'type': 'Ready', 'status': 'True'}]}}");
    pods.by(Index.NODE, node).forEach(this::tend);
  }

  /**
   * Has each quota counted afresh, as it is every five minutes. Only then does an overdue pod stop
   * counting.
   */
  void recountQuotas() {
    forEach(
        send("GET", collection("v1", "ResourceQuota", ""), "").get("items").elements(),
        quota ->
            send(
                "PATCH",
                collection("v1", "ResourceQuota", quota.at("metadata.namespace").text())
                    + "/"
                    + quota.at("metadata.name").text(),
                "{'spec': {'hard': {'services': 1}}}"));
  }

  void cordon(String node) {
    if (cordoned.add(node)) {
      taint(node, true, "node.kubernetes.io/unschedulable", "NoSchedule");
    }
  }

  private void taint(String node, boolean cordon, String key, String... effects) {
    List<Object> taints = new ArrayList<>();
    send("GET", "/api/v1/nodes/" + node, "")
        .at("spec.taints")
        .elements()
        .forEach(taint -> taints.add(taint.json().orElseThrow()));
    Stream.of(effects).forEach(effect -> taints.add(Map.of("key", key, "effect", effect)));
    send(
        "PATCH",
        "/api/v1/nodes/" + node,
        JsonMapper.shared()
            .writeValueAsString(Map.of("spec", Map.of("unschedulable", cordon, "taints", taints))));
  }

  /**
   * Starts {@code kubectl drain}, which goes on until it is done or the control plane is closed.
   */
  synchronized Process drain(Collection<String> nodes) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.require("kubectl"),
                "--kubeconfig=" + api.kubeconfig(),
                "--cache-dir=" + api.authority().resolveSibling("cache"),
                "drain",
                "--ignore-daemonsets",
                "--force",
                "--delete-emptydir-data"));
    command.addAll(nodes);
    try {
      drains.add(
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return drains.get(drains.size() - 1);
  }

  /**
   * Waits until no pod changes any more, although the controllers and the scheduler have had their
   * turn.
   */
  void settle() {
    long seen;
    do {
      seen = changes.get();
      await()
          .pollDelay(Duration.ZERO)
          .pollInterval(QUIET)
          .atMost(Duration.ofMinutes(5))
          .until(() -> chores.get() == 0 && !isAPodGoing() && !isAJobBackingOff());
      wakeControllers();
      passBarrier();
      Uninterruptibles.sleepUninterruptibly(
          drains.stream().anyMatch(Process::isAlive) ? DRAIN_RETRY.plus(QUIET) : QUIET);
    } while (changes.get() != seen || isAPodGoing());
  }

  private boolean isAPodGoing() {
    return pods.all().stream()
        .anyMatch(
            pod ->
                pod.field("metadata.deletionTimestamp").isPresent()
                    && !pod.namespace().equals("default")
                    && !failed.contains(pod.field("spec.nodeName").text()));
  }

  /** A Job waits ten seconds or more before it replaces a pod. */
  private boolean isAJobBackingOff() {
    Set<String> refused = refused();
    return send("GET", collection("batch/v1", "Job", ""), "").get("items").elements().stream()
        .filter(job -> !job.at("status.conditions").isPresent())
        .filter(
            job ->
                !refused.contains(
                    collection("batch/v1", "Job", job.at("metadata.namespace").text())
                        + "/"
                        + job.at("metadata.name").text()))
        .anyMatch(
            job ->
                job.at("status.active").integer().orElse(0)
                    < job.at("spec.completions").integer().orElse(0));
  }

  /** A controller whose pod was refused waits longer each time, unless its workload changes. */
  private void wakeControllers() {
    forEach(
        refused(),
        path ->
            send(
                "PATCH",
                path,
                "{'metadata': {'annotations': {'woken': '" + UUID.randomUUID() + "'}}}"));
  }

  /** Returns the paths of the workloads that have had a pod refused. */
  private Set<String> refused() {
    Set<String> refused = new HashSet<>();
    for (Value event :
        send("GET", "/api/v1/events?fieldSelector=reason%3DFailedCreate", "")
            .get("items")
            .elements()) {
      Value owner = event.get("involvedObject");
      refused.add(
          collection(
                  owner.get("apiVersion").text(),
                  owner.get("kind").text(),
                  owner.get("namespace").text())
              + "/"
              + owner.get("name").text());
    }
    return refused;
  }

  /** Has a workload of each kind made and run, behind whatever is in the queues already. */
  private void passBarrier() {
    String name = "barrier-" + barriers.incrementAndGet();
    List<String> kinds = List.of("Deployment", "StatefulSet", "DaemonSet");
    for (String kind : kinds) {
      apply(
          """
          {'apiVersion': 'apps/v1', 'kind': '%s', 'metadata': {'namespace': 'default', 'name': '%s'}, 'spec': {'selector': {'matchLabels': {'app': '%2$s'}},
           'template': {'metadata': {'labels': {'app': '%2$s'}}, 'spec': {'nodeSelector': {'world': 'none'}, 'priorityClassName': 'spare', 'containers': [{'name': 'app', 'image': 'none'}]}}}}
          """
              .formatted(kind, name));
    }
    await()
        .atMost(Duration.ofMinutes(20))
        .until(
            () ->
                pods.select("default", LabelSelector.parse("app=" + name)).stream()
                        .filter(pod -> pod.field("status.phase").text().equals("Running"))
                        .count()
                    == kinds.size());
    kinds.forEach(kind -> send("DELETE", collection("apps/v1", kind, "default") + "/" + name, ""));
  }

  @Override
  public void close() {
    drains.forEach(Process::destroyForcibly);
    watcher.close();
    kubelets.shutdownNow();
    threads.shutdownNow();
    api.close();
    etcd.close();
  }
}
