package dev.plimsoll.spi.lister;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.Optional;

/**
 * A cluster's objects, from whichever source is configured. Thread-safe. Methods that must ask the
 * source throw {@link PlimsollException} if it fails. Core implements it; methods may be added.
 */
public interface Listers {
  /**
   * Declares a need for these fields, and returns a lister that has not yet started. All listers of
   * a type share one watch, which keeps every field declared before it starts. Reading through a
   * later, wider one lists the type again; so declare first and read afterwards.
   */
  Lister lister(ResourceKind kind, Projection fields);

  /**
   * Returns a lister of only the objects that have one name, from a watch of its own. It spares
   * listing a large type for the sake of one object.
   *
   * @param namespace the namespace to look in; empty for all that are read
   */
  Lister listerOfName(ResourceKind kind, String namespace, String name, Projection fields);

  /**
   * Returns the objects of a type that overlays, such as a release's manifests, lay over the
   * cluster.
   */
  List<KubeObject> overlaid(ResourceKind kind, Projection fields);

  /**
   * Returns the same objects, without those that a {@linkplain ListerSource#isForecast forecast}
   * adds or hides.
   */
  Listers withoutForecasts();

  /** Returns how much of the cluster the sources have between them. */
  Coverage coverage();

  /** Returns which cluster is read, beneath any overlays. */
  ClusterRef cluster();

  /** Returns every type that can be listed; of one type's versions, the preferred comes first. */
  List<ResourceType> types();

  /** Returns one type, if it exists. */
  Optional<ResourceType> type(ResourceKind kind);

  /** Returns the one namespace that is read, or nothing if all are. */
  Optional<String> namespace();

  /** Returns the namespace to which {@code kubectl apply} would send an object that names none. */
  String defaultNamespace();

  /** Gets a document that no lister has, such as a subresource, by its path on the API server. */
  Value fetch(String path, Projection fields);

  /** Returns the state of each type that has been started. */
  List<SourceStatus> statuses();
}
