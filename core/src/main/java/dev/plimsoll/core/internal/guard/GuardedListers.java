package dev.plimsoll.core.internal.guard;

import dev.plimsoll.core.internal.objects.ScopedListers;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;

/** The cluster as one plugin's resolvers see it. */
record GuardedListers(Guard guard, Listers listers, Reads owner) implements Listers {
  @Override
  public ClusterRef cluster() {
    return listers.cluster();
  }

  @Override
  public Lister lister(ResourceKind kind, Projection fields) {
    return new GuardedLister(
        guard, listers.lister(kind, fields), owner, List.of(ScopedListers.lasting(listers), kind));
  }

  @Override
  public List<ResourceType> types() {
    return listers.types();
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return listers.type(kind);
  }

  @Override
  public Optional<String> namespace() {
    return listers.namespace();
  }

  @Override
  public Value fetch(String path, Projection fields) {
    return listers.fetch(path, fields);
  }

  @Override
  public List<SourceStatus> statuses() {
    return listers.statuses();
  }

  @Override
  public Lister listerOfName(ResourceKind kind, String namespace, String name, Projection fields) {
    return new GuardedLister(
        guard,
        listers.listerOfName(kind, namespace, name, fields),
        owner,
        List.of(ScopedListers.lasting(listers), kind, namespace, name));
  }

  @Override
  public List<KubeObject> overlaid(ResourceKind kind, Projection fields) {
    return listers.overlaid(kind, fields);
  }

  @Override
  public Listers withoutForecasts() {
    return new GuardedListers(guard, listers.withoutForecasts(), owner);
  }

  @Override
  public Coverage coverage() {
    return listers.coverage();
  }

  @Override
  public String defaultNamespace() {
    return listers.defaultNamespace();
  }
}
