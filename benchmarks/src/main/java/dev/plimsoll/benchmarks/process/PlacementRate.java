package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.math.Quantiles;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.benchmarks.cluster.RealCluster;
import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.testkit.ApiServer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Has a forecast and then the real kube-scheduler place the same waiting pods. */
public final class PlacementRate {
  private static final int PODS_ON_NODE = 10;
  private static final int REPLICAS = 10;
  private static final int FORECASTS = 9;
  private static final String NODE =
      """
      {"metadata": {"name": "n%d", "labels": {"kubernetes.io/hostname": "n%1$d", "topology.kubernetes.io/zone": "z%d"}},
       "status": {"capacity": {"cpu": "16", "memory": "64Gi", "pods": "110"}, "conditions": [{"type": "Ready", "status": "True"}]}}
      """;
  private static final String POD =
      """
      {"metadata": {"name": "p%d", "labels": {"app": "a%d"}}, "spec": {
        "containers": [{"name": "app", "image": "none", "resources": {"requests": {"cpu": "%dm", "memory": "512Mi"}}}],
        "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
          {"labelSelector": {"matchLabels": {"app": "a%2$d"}}, "topologyKey": "kubernetes.io/hostname"}]}},
        "topologySpreadConstraints": [{"labelSelector": {"matchLabels": {"app": "a%2$d"}},
          "topologyKey": "topology.kubernetes.io/zone", "maxSkew": 2, "whenUnsatisfiable": "DoNotSchedule"}]}}
      """;

  private PlacementRate() {}

  /**
   * A forecast's time is that of the whole question, with all its runs, once the pods have been
   * listed.
   */
  public static Ratios run(int pods) throws InterruptedException {
    try (RealCluster cluster = RealCluster.start()) {
      ApiServer api = cluster.api();
      IntStream.range(0, Math.max(2 * REPLICAS, pods / PODS_ON_NODE))
          .parallel()
          .forEach(n -> api.send("POST", "/api/v1/nodes", NODE.formatted(n, n % 3)));
      IntStream.range(0, pods)
          .parallel()
          .forEach(
              n ->
                  api.send(
                      "POST",
                      "/api/v1/namespaces/default/pods",
                      POD.formatted(n, n / REPLICAS, 50 + n % 450)));
      try (Plimsoll plimsoll =
          Plimsoll.builder()
              .plugin(new KubernetesPlugin())
              .set("kubernetes.kubeconfig", api.kubeconfig().toString())
              .start()) {
        double[] seconds =
            DoubleStream.generate(() -> forecast(plimsoll, pods)).limit(FORECASTS).toArray();
        double theirs = pods / schedule(api, plimsoll, pods);
        Ratios ratios = new Ratios();
        ratios.add(
            "Pods placed a second; a forecast : kube-scheduler",
            "/s",
            pods / Quantiles.median().compute(seconds),
            theirs,
            Ratios.Target.atLeast(50));
        return ratios;
      }
    }
  }

  private static double forecast(Plimsoll plimsoll, int pods) {
    long start = System.nanoTime();
    Forecast forecast = plimsoll.resolve(new ForecastOf(Scenario.NONE)).answer().orElseThrow();
    double seconds = (System.nanoTime() - start) / 1e9;
    checkState(
        forecast.pods().stream().filter(pod -> pod.fits().orElse(false)).count() == pods,
        "not every pod was placed");
    return seconds;
  }

  /**
   * Returns the seconds from the first binding to the last, which leaves the scheduler's start out.
   */
  private static double schedule(ApiServer api, Plimsoll plimsoll, int pods)
      throws InterruptedException {
    CountDownLatch unbound = new CountDownLatch(pods);
    AtomicLong first = new AtomicLong();
    plimsoll
        .listers()
        .lister(Kinds.POD, Projection.of("spec.nodeName"))
        .listen(
            new Lister.Listener() {
              @Override
              public void updated(KubeObject before, KubeObject after) {
                if (!before.field("spec.nodeName").isPresent()
                    && after.field("spec.nodeName").isPresent()) {
                  first.compareAndSet(0, System.nanoTime());
                  unbound.countDown();
                }
              }
            });
    api.startScheduler();
    checkState(unbound.await(30, MINUTES), "the scheduler did not place every pod");
    return (System.nanoTime() - first.get()) / 1e9;
  }
}
