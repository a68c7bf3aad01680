package dev.plimsoll.etcd.internal.snapshot;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The cluster in a snapshot. One thread lists and any may ask about it. A list that turns out to
 * lack something adds that to the coverage before it returns, so no reader sees it as whole.
 */
final class StoredCluster {
  /** The group in which the API server shows the core group's events under other field names. */
  private static final String EVENTS_GROUP = "events.k8s.io";

  private final StoredObjects objects;
  private final TypeCatalog catalog;
  private final Optional<String> namespace;
  private volatile Coverage coverage;

  private StoredCluster(StoredObjects objects, TypeCatalog catalog, Optional<String> namespace) {
    this.objects = objects;
    this.catalog = catalog;
    this.namespace = namespace;
    coverage = Coverage.CLUSTER.withNamespaces(namespace.map(Set::of).orElse(Set.of()));
  }

  /** Checks and indexes the whole file, and decodes only what tells of its types and its time. */
  static StoredCluster read(Snapshot snapshot, Optional<String> namespace) {
    ValueIndex index = ValueIndex.of(snapshot);
    StoredObjects objects = new StoredObjects(index);
    StoredCluster cluster = new StoredCluster(objects, TypeCatalog.of(objects), namespace);
    objects.moment().ifPresent(moment -> cluster.coverage = cluster.coverage.withMoment(moment));
    index.caveat().ifPresent(cluster::addGap);
    if (objects.resources().isEmpty()) {
      cluster.addGap(
          objects.name() + " has no Kubernetes objects under the prefix; see --etcd-prefix");
    }
    if (cluster.catalog.unreadableDefinitions() > 0) {
      cluster.addGap(
          "%d of the CustomResourceDefinitions in %s are encrypted or damaged, so some types are not known"
              .formatted(cluster.catalog.unreadableDefinitions(), objects.name()));
    }
    return cluster;
  }

  Coverage coverage() {
    return coverage;
  }

  List<ApiType> types() {
    return catalog.all().stream().flatMap(type -> type.versions().stream()).toList();
  }

  Optional<ApiType> type(ResourceKind kind) {
    return catalog.find(kind).flatMap(type -> type.version(kind));
  }

  /**
   * Passes on a type's objects.
   *
   * @param only the namespace to read, in place of the cluster's own
   */
  void list(ResourceKind kind, Optional<String> only, Projection fields, Consumer<Value> visitor) {
    CatalogEntry type = catalog.find(kind).orElse(null);
    if (type == null) {
      requireAbsent(kind);
    } else if (!type.isCustom() || type.version(kind).isPresent()) {
      String wanted = only.or(() -> namespace).orElse("");
      List<ValueIndex.Entry> entries =
          objects.of(type.resource()).stream()
              .filter(entry -> isWithin(entry.place().namespace(), wanted))
              .toList();
      new TypeListing(objects, type, kind, fields).run(entries, visitor).forEach(this::addGap);
    }
  }

  private static boolean isWithin(String namespace, String wanted) {
    return wanted.isEmpty() || namespace.isEmpty() || namespace.equals(wanted);
  }

  /** Throws if a type that the catalog lacks may have objects all the same. */
  private void requireAbsent(ResourceKind kind) {
    String resource = StandardTypes.plural(kind.kind()) + "." + kind.group();
    String why;
    if (!objects.of(resource).isEmpty() && objects.latestKindOf(resource).isEmpty()) {
      why = "they are encrypted at rest, or damaged";
    } else if (catalog.isAggregated(kind.group())) {
      why = "an extension server keeps them";
    } else if (kind.group().equals(EVENTS_GROUP)) {
      why = "they are stored as the core group's events";
    } else {
      return;
    }
    throw new PlimsollException(
        PlimsollException.Code.UNAVAILABLE,
        "cannot read the " + resource + " in " + objects.name() + ": " + why);
  }

  private synchronized void addGap(String gap) {
    if (!coverage.gaps().contains(gap)) {
      coverage = coverage.withGap(gap);
    }
  }
}
