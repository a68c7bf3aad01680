package dev.plimsoll.spi.lister;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One cluster, which opens when first asked. Any thread may call; failures are {@link
 * PlimsollException}s.
 */
public interface ListerSource extends AutoCloseable {
  /** Returns every type that can be listed; of one type's versions, the preferred comes first. */
  List<ResourceType> types();

  /** Returns one type, if it exists. This is called often, so a large source should index. */
  default Optional<ResourceType> type(ResourceKind kind) {
    return types().stream()
        .filter(
            type -> kind.equals(kind.version().isEmpty() ? type.kind().anyVersion() : type.kind()))
        .findFirst();
  }

  /** Returns which cluster it reads. This is called for each result, and sends no request. */
  default ClusterRef cluster() {
    return ClusterRef.UNKNOWN;
  }

  /** Returns the one namespace that it reports on, or nothing if it reports on all. */
  default Optional<String> namespace() {
    return Optional.empty();
  }

  /** Returns the namespace to which {@code kubectl apply} would send an object that names none. */
  default String defaultNamespace() {
    return namespace().orElse("default");
  }

  /**
   * Tells an {@linkplain ListerProvider#isOverlay overlay} what it lies over, which it may read
   * later from its own threads. Core calls this once, before any other method. It must do no I/O.
   */
  default void layOver(Listers beneath) {}

  /**
   * Returns whether this overlay only says what would follow from the objects beneath it. It then
   * lies over all the others, or is not used if there are none, and what makes forecasts of its own
   * can look past it.
   */
  default boolean isForecast() {
    return false;
  }

  /** Returns how much of the cluster it has. By default that is all, within {@link #namespace}. */
  default Coverage coverage() {
    return Coverage.CLUSTER.withNamespaces(namespace().map(Set::of).orElse(Set.of()));
  }

  /**
   * Starts reporting a type's objects, on a thread of its own unless it is quick. A type that does
   * not exist is reported as an empty list.
   *
   * @param fields what will be kept, identity included; the rest need not be decoded
   */
  Subscription watch(ResourceKind kind, Projection fields, ListerSink sink);

  /**
   * Returns whether {@link #watchSelected} costs much less than {@link #watch}. If so, and nothing
   * is followed, core reads a few objects with that in place of their whole type.
   */
  default boolean canSelect() {
    return false;
  }

  /**
   * Like {@link #watch}, when only some objects are wanted. Core drops any others, so this only
   * saves work; by default it watches them all.
   *
   * @param namespace the namespace to look in, even if {@link #namespace} is another; empty for
   *     wherever {@link #watch} would look
   * @param fieldSelector the text that each of these dotted paths must have, such as {@code
   *     spec.nodeName}. A field that is missing has the empty text
   */
  default Subscription watchSelected(
      ResourceKind kind,
      String namespace,
      Map<String, String> fieldSelector,
      Projection fields,
      ListerSink sink) {
    return watch(kind, fields, sink);
  }

  /** Gets a document by its path on the API server. */
  default Value fetch(String path, Projection fields) {
    throw new PlimsollException(
        PlimsollException.Code.UNAVAILABLE,
        "this source is no API server, so it cannot get " + path);
  }

  /** Returns once its threads and connections are gone. Its watches have been closed before. */
  @Override
  default void close() {}
}
