package com.example.footprint;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.core.Storage;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.spi.storage.Usage;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;

/** The host's own service, into which Plimsoll's three are injected. */
final class Footprints {
  private final Storage storage;
  private final Resolvers resolvers;
  private final Lister deployments;

  @Inject
  Footprints(Storage storage, Listers listers, Resolvers resolvers) {
    this.storage = storage;
    this.resolvers = resolvers;
    deployments = listers.lister(Kinds.DEPLOYMENT, Projection.NONE);
  }

  /** Returns each namespace's footprint, from memory: only the first call asks a server. */
  List<Footprint> all() {
    Map<String, Usage> stored = storage.report(place -> !place.namespace().isEmpty()).byNamespace();
    return stored.entrySet().stream()
        .map(
            entry ->
                new Footprint(
                    entry.getKey(), entry.getValue().valueBytes(), replicasIn(entry.getKey())))
        .toList();
  }

  private int replicasIn(String namespace) {
    return deployments.inNamespace(namespace).stream().mapToInt(this::replicasOf).sum();
  }

  private int replicasOf(KubeObject deployment) {
    Resolution<Replicas> scale = resolvers.resolve(new ReplicasOf(deployment.ref()));
    for (Reason reason : scale.reasons()) {
      if (reason.isFailure()) {
        throw reason.toFailure();
      }
    }
    // One that has just been deleted has no answer, and asks for no pods.
    return scale.answer().map(Replicas::replicas).orElse(0);
  }
}
