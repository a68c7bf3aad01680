package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object that a caller gave, which is read straight from its tree. It lives too briefly to be
 * worth packing.
 *
 * @param deleted whether it only hides the cluster's object of its name
 * @param declared what its reader may see
 */
record TreeObject(
    ObjectRef ref,
    Map<String, String> labels,
    List<Owner> owners,
    Optional<String> defect,
    boolean deleted,
    Object tree,
    Projection declared)
    implements KubeObject {

  static TreeObject of(Value json) {
    Object tree = json.json().orElseThrow();
    Value object = Value.of(tree);
    Value metadata = object.get("metadata");
    ObjectRef ref =
        new ObjectRef(
            object.get("apiVersion").text(),
            object.get("kind").text(),
            metadata.get("namespace").scalar().orElse(""),
            metadata.get("name").scalar().orElse(""),
            metadata.get("uid").scalar().orElse(""));
    Map<String, String> labels = Map.of();
    List<Owner> owners = List.of();
    Optional<String> defect = Optional.empty();
    try {
      labels = Collections.unmodifiableMap(metadata.get("labels").textMembers());
      owners = List.copyOf(Packer.owners(metadata.get("ownerReferences"), ref.namespace()));
    } catch (MalformedException e) {
      defect = Optional.of(e.getMessage());
    }
    boolean deleted = object.get(StackedLister.PATCH).json().equals(Optional.of("delete"));
    return new TreeObject(ref, labels, owners, defect, deleted, tree, Projection.NONE);
  }

  /** Returns it as a reader who declared these fields is to see it. */
  KubeObject showing(Projection fields) {
    return new TreeObject(ref, labels, owners, defect, deleted, tree, fields);
  }

  @Override
  public String namespace() {
    return ref.namespace();
  }

  @Override
  public String name() {
    return ref.name();
  }

  @Override
  public Optional<ObjectRef> controller() {
    return StoredObject.controllerAmong(owners);
  }

  @Override
  public Value field(String path) {
    Value fields = Value.of(DeclaredTree.of(tree, declared), declared);
    return path.isEmpty() ? fields : fields.at(path);
  }

  @Override
  public String source() {
    return "given";
  }

  @Override
  public Optional<Origin> origin() {
    return Optional.empty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TreeObject that && tree.equals(that.tree);
  }

  @Override
  public int hashCode() {
    return ref.hashCode();
  }

  /** Leaves out the fields, which could be a Secret's. */
  @Override
  public String toString() {
    return ref.toString();
  }
}
