package dev.plimsoll.k8s.simulation.internal.forecast;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Polling;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.controllers.WorkloadSpec;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.toolkit.Threads;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The pods that the manifests over a cluster are meant to give, in place of those that they
 * replace. Every report sees these, as if each rollout finished and no pod were refused; a forecast
 * says whether that is so. A host that follows the cluster has them worked out again at each poll.
 */
public final class IntendedPods implements ListerSource {
  private final Settings settings;
  private final Threads threads = Threads.pool("kubernetes-simulation");
  private volatile Optional<Listers> beneath = Optional.empty();

  public IntendedPods(Settings settings) {
    this.settings = settings;
  }

  @Override
  public boolean isForecast() {
    return true;
  }

  @Override
  public void layOver(Listers listers) {
    beneath = Optional.of(listers);
  }

  @Override
  public List<ResourceType> types() {
    return List.of();
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    Listers listers = beneath.orElseThrow();
    // The files are read on the caller's thread, since a lister's own may be interrupted.
    if (!kind.anyVersion().equals(Kinds.POD)
        || (WorkloadSpec.released(listers).isEmpty()
            && Setup.unknownToCluster(listers, Kinds.NODE).findAny().isEmpty())) {
      sink.relist().commit();
      return () -> {};
    }
    // The pods beneath start after these, and so are listed once.
    listers.lister(Kinds.POD, Picture.POD_FIELDS);
    return threads.start(
        sink::failed,
        () -> {
          report(sink);
          while (settings.get(Settings.FOLLOW)) {
            Threads.sleep(settings.get(Polling.INTERVAL));
            report(sink);
          }
        });
  }

  private void report(ListerSink sink) {
    try {
      ListerSink.Relist relist = sink.relist();
      for (ChangedObjects.Change pod : changes(beneath.orElseThrow())) {
        pod.origin()
            .ifPresentOrElse(
                origin -> relist.add(pod.json(), origin), () -> relist.add(pod.json()));
      }
      relist.commit();
    } catch (PlimsollException e) {
      sink.failed(e);
    }
  }

  private static List<ChangedObjects.Change> changes(Listers listers) {
    List<WorkloadSpec> released = WorkloadSpec.released(listers);

    List<KubeObject> nodes = nodesOf(listers);
    Setup.excess(Scenario.NONE, released, nodes::size)
        .ifPresent(
            why -> {
              throw PlimsollException.invalidArgument(why);
            });
    Picture picture =
        new Picture(
            listers,
            Instant.now(),
            List.of(),
            nodes,
            listers.lister(Kinds.POD, Picture.POD_FIELDS).all());
    Playout run =
        new Playout(
            Setup.of(picture, Scenario.NONE, released), new Chance(0, Chance.Waiver.EVERYTHING));
    return ChangedObjects.of(run.play(Set.of()).cluster).all();
  }

  /** For a user who may not read the nodes, the new pods stay pending. */
  private static List<KubeObject> nodesOf(Listers listers) {
    try {
      return listers.lister(Kinds.NODE, Picture.NODE_FIELDS).all();
    } catch (PlimsollException unreadable) {
      return List.of();
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
