package dev.plimsoll.core.internal.objects;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One source's objects laid over another's. Nothing is copied: each read asks both, and the upper
 * one's object hides the lower one's of the same name.
 */
public record StackedListers(Listers upper, Listers lower, Layer layer) implements Listers {
  /** What the upper source is. */
  public enum Layer {
    OVERLAY,
    FORECAST
  }

  @Override
  public List<KubeObject> overlaid(ResourceKind kind, Projection fields) {
    List<KubeObject> below = lower.overlaid(kind, fields);
    if (layer != Layer.OVERLAY) {
      return below;
    }
    Lister above = upper.lister(kind, fields.and(StackedLister.DIRECTIVE));
    return Stream.concat(
            above.all().stream().filter(StackedLister::isVisible),
            below.stream().filter(object -> above.get(object.namespace(), object.name()).isEmpty()))
        .toList();
  }

  @Override
  public Listers withoutForecasts() {
    return layer == Layer.FORECAST ? lower.withoutForecasts() : this;
  }

  @Override
  public ClusterRef cluster() {
    return lower.cluster();
  }

  @Override
  public Lister lister(ResourceKind kind, Projection fields) {
    return new StackedLister(
        upper.lister(kind, fields.and(StackedLister.DIRECTIVE)), lower.lister(kind, fields));
  }

  @Override
  public Lister listerOfName(ResourceKind kind, String namespace, String name, Projection fields) {
    return new StackedLister(
        upper.listerOfName(kind, namespace, name, fields.and(StackedLister.DIRECTIVE)),
        lower.listerOfName(kind, namespace, name, fields));
  }

  /**
   * The lower source knows a type best, since the upper one may have had to guess from its objects.
   */
  @Override
  public List<ResourceType> types() {
    Map<ResourceKind, ResourceType> types = new LinkedHashMap<>();
    Stream.concat(lower.types().stream(), upper.types().stream())
        .forEach(type -> types.putIfAbsent(type.kind(), type));
    return List.copyOf(types.values());
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return lower.type(kind).or(() -> upper.type(kind));
  }

  @Override
  public Coverage coverage() {
    Coverage both = lower.coverage();
    for (String gap : upper.coverage().gaps()) {
      both = both.withGap(gap);
    }
    return both;
  }

  @Override
  public Optional<String> namespace() {
    return lower.namespace();
  }

  @Override
  public Value fetch(String path, Projection fields) {
    return lower.fetch(path, fields);
  }

  /** A type has one status, which is the upper source's only where that has a problem. */
  @Override
  public List<SourceStatus> statuses() {
    return Stream.concat(
            lower.statuses().stream(),
            upper.statuses().stream().filter(status -> status.state() != SourceStatus.State.SYNCED))
        .toList();
  }

  @Override
  public String defaultNamespace() {
    return lower.defaultNamespace();
  }
}
