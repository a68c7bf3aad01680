package dev.plimsoll.k8s.simulation.internal.cluster;

import static java.util.Comparator.comparing;

import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A StorageClass.
 *
 * @param waits whether a claim gets its volume only once its pod has a node
 * @param topologies the nodes for which it can make a volume
 */
record StorageClass(String name, String provisioner, boolean waits, NodeSelector topologies) {
  private static final String IS_DEFAULT = "storageclass.kubernetes.io/is-default-class";
  private static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

  static final ResourceKind KIND = ResourceKind.of("storage.k8s.io", "StorageClass");
  static final Projection FIELDS =
      Projection.of(
              "metadata.creationTimestamp", "provisioner", "volumeBindingMode", "allowedTopologies")
          .and(Projection.annotations(IS_DEFAULT));

  /** Stands for a class that does not exist, whose claims can still have volumes of that name. */
  static StorageClass missing(String name) {
    return new StorageClass(name, NO_PROVISIONER, false, NodeSelector.ANY);
  }

  static StorageClass of(KubeObject object) {
    List<List<NodeSelector.Requirement>> terms = new ArrayList<>();
    for (Value term : object.field("allowedTopologies").elements()) {
      terms.add(
          term.get("matchLabelExpressions").elements().stream()
              .map(
                  one ->
                      new NodeSelector.Requirement(
                          false,
                          one.get("key").text(),
                          "In",
                          one.get("values").elements().stream().map(Value::text).toList()))
              .toList());
    }
    return new StorageClass(
        object.name(),
        object.field("provisioner").text(),
        object.field("volumeBindingMode").text().equals("WaitForFirstConsumer"),
        terms.isEmpty() ? NodeSelector.ANY : new NodeSelector(terms));
  }

  /** Returns the newest of those that are marked as the default. */
  static Optional<KubeObject> defaultOf(List<KubeObject> classes) {
    return classes.stream()
        .filter(one -> one.annotation(IS_DEFAULT).filter("true"::equals).isPresent())
        .max(comparing(one -> one.field("metadata.creationTimestamp").scalar().orElse("~")));
  }

  boolean provisionsFor(Node node) {
    return !provisioner.equals(NO_PROVISIONER)
        && !provisioner.isEmpty()
        && topologies.admits(node.state());
  }
}
