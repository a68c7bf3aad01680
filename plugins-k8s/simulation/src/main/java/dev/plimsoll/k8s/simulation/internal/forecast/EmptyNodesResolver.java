package dev.plimsoll.k8s.simulation.internal.forecast;

import dev.plimsoll.api.k8s.EmptyNodesOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.scheduler.Examination;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges pods against nodes that have only the pods which belong to them. */
public final class EmptyNodesResolver implements Resolver<EmptyNodesOf, EmptyNodesOf.EmptyNodes> {
  private final ResolverContext context;
  private final Listers listers;
  private final Lister nodes;
  private final Lister pods;

  public EmptyNodesResolver(ResolverContext context) {
    this.context = context;
    listers = context.listers();
    nodes = listers.lister(Kinds.NODE, NodeState.FIELDS);
    pods = listers.lister(Kinds.POD, Pod.FIELDS);
  }

  @Override
  public Resolution<EmptyNodesOf.EmptyNodes> resolve(EmptyNodesOf question) {
    String only = question.node();
    List<KubeObject> staying =
        (only.isEmpty() ? pods.all() : pods.by(Index.NODE, only))
            .stream().filter(EmptyNodesResolver::stays).toList();
    Picture picture =
        new Picture(
            listers,
            context.clock().instant(),
            List.of(),
            only.isEmpty() ? nodes.all() : nodes.get("", only).stream().toList(),
            staying);
    Map<Optional<List<String>>, Cluster> byOwnDaemonSet = new HashMap<>();
    return Resolution.of(
        (workload, spec, requests) -> {
          Cluster cluster =
              byOwnDaemonSet.computeIfAbsent(
                  daemonSet(Optional.of(workload)), own -> emptied(picture, own));
          Pod written = Pod.ofTemplate(workload.namespace(), Map.of(), spec);
          Pod pod =
              new Pod(
                  written.namespace(),
                  Map.of(),
                  written.shape(),
                  requests,
                  written.hostPorts(),
                  written.volumes(),
                  written.constraints());
          Examination examination =
              Examination.lasting(
                  new Draft("", Optional.of(workload), pod, "", spec, Optional.empty(), false),
                  cluster,
                  new Claims(cluster));
          Optional<Boolean> fits =
              Optional.of(examination.passesSome())
                  .filter(passes -> passes || picture.unreadNodes().isEmpty());
          return new Verdict(
              workload,
              workload,
              Map.of(),
              Placement.Cause.MADE,
              false,
              Optional.empty(),
              fits,
              Optional.empty(),
              examination.misfit());
        });
  }

  private static boolean stays(KubeObject pod) {
    try {
      return Pod.belongsToNode(pod);
    } catch (MalformedException e) {
      return false;
    }
  }

  private static Cluster emptied(Picture picture, Optional<List<String>> daemonSet) {
    return Cluster.emptied(
        picture,
        entry -> daemonSet.isEmpty() || !daemonSet.equals(daemonSet(entry.draft().controller())));
  }

  private static Optional<List<String>> daemonSet(Optional<ObjectRef> controller) {
    return controller
        .filter(owner -> owner.kind().equals(Kinds.DAEMON_SET.kind()))
        .map(owner -> List.of(owner.namespace(), owner.name()));
  }
}
