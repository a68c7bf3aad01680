package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Looks up objects of whatever kind a reference names, with one lister for each. Thread-safe. */
public final class AnyKind {
  private final Listers listers;
  private final Function<ResourceKind, Projection> fields;
  private final Map<ResourceKind, Lister> byKind = new ConcurrentHashMap<>();

  public AnyKind(Listers listers, Function<ResourceKind, Projection> fields) {
    this.listers = listers;
    this.fields = fields;
  }

  /**
   * Returns the lister of the preferred version, since references outlive the versions they name.
   */
  public Lister lister(ResourceKind kind) {
    return byKind.computeIfAbsent(kind.anyVersion(), any -> listers.lister(any, fields.apply(any)));
  }

  public Optional<KubeObject> get(ObjectRef ref) {
    return lister(ref.resourceKind()).get(ref);
  }

  /** Goes on with the object, and names it in the reason if it is missing or malformed. */
  public <A> Resolution<A> with(ObjectRef ref, Function<KubeObject, Resolution<A>> next) {
    Optional<KubeObject> object = get(ref);
    try {
      return object.map(next).orElseGet(() -> notFound(ref));
    } catch (MalformedException e) {
      return Resolution.none(Reason.malformed(object.orElseThrow(), e.getMessage()));
    }
  }

  public static <A> Resolution<A> notFound(ObjectRef ref) {
    return Resolution.none(Reason.NOT_FOUND, ref + " does not exist");
  }
}
