package dev.plimsoll.core.internal.guard;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A lister source whose types are copied, so that reading them later runs none of its code. */
record GuardedListerSource(Guard guard, ListerSource source) implements ListerSource {
  @Override
  public ClusterRef cluster() {
    return guard.call("name its cluster", source::cluster);
  }

  @Override
  public List<ResourceType> types() {
    return guard.call("list its types", () -> source.types().stream().map(Type::copyOf).toList());
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return guard.call("find a type", () -> source.type(kind).map(Type::copyOf));
  }

  @Override
  public Optional<String> namespace() {
    return guard.call("name its namespace", source::namespace);
  }

  @Override
  public String defaultNamespace() {
    return guard.call("name its default namespace", source::defaultNamespace);
  }

  @Override
  public void layOver(Listers beneath) {
    guard.run(
        "lie over another source",
        () -> source.layOver(guard.guarded(beneath, guard.overlayReads())));
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    return guarded(kind, () -> source.watch(kind, fields, sink));
  }

  @Override
  public boolean isForecast() {
    return guard.call("say whether it is a forecast", source::isForecast);
  }

  @Override
  public boolean canSelect() {
    return guard.call("say whether it can select", source::canSelect);
  }

  @Override
  public Subscription watchSelected(
      ResourceKind kind,
      String namespace,
      Map<String, String> fieldSelector,
      Projection fields,
      ListerSink sink) {
    return guarded(kind, () -> source.watchSelected(kind, namespace, fieldSelector, fields, sink));
  }

  @Override
  public Coverage coverage() {
    return guard.call("say what it covers", source::coverage);
  }

  private Subscription guarded(ResourceKind kind, Callable<Subscription> start) {
    Subscription watch = guard.call("watch " + kind, start);
    return () -> guard.runOrWarn("end its watch of " + kind, watch::close);
  }

  @Override
  public Value fetch(String path, Projection fields) {
    return guard.call("fetch a document", () -> source.fetch(path, fields));
  }

  @Override
  public void close() {
    guard.runOrWarn("close its lister source", source::close);
  }

  private record Type(
      ResourceKind kind, String plural, boolean namespaced, boolean scalable, List<String> aliases)
      implements ResourceType {
    static ResourceType copyOf(ResourceType type) {
      return new Type(
          requireNonNull(type.kind(), "a type has no kind"),
          requireNonNull(type.plural(), "a type has no plural"),
          type.namespaced(),
          type.scalable(),
          List.copyOf(type.aliases()));
    }
  }
}
