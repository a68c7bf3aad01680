package dev.plimsoll.spi.lister;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is kept of one object: its identity, labels and owners, and the fields that its lister
 * declared. Immutable, and equal to another if all that is kept of them, for any lister, is. Core
 * implements it; methods may be added.
 */
public interface KubeObject {
  /** Returns a reference to it. */
  ObjectRef ref();

  /** Returns its namespace, or empty if it is cluster-scoped. */
  String namespace();

  /** Returns its name. */
  String name();

  /** Returns its labels. */
  Map<String, String> labels();

  /** Returns its owners, in the order in which it lists them. */
  List<Owner> owners();

  /**
   * Returns a field by its dotted path. The empty path gives all the fields that were declared.
   *
   * @throws IllegalStateException if the lister that gave this object did not declare the field,
   *     even if another did
   */
  Value field(String path);

  /** Returns the name of the lister provider that it came from, such as {@code files}. */
  default String source() {
    return "";
  }

  /** Returns where it was written, if it came from a file. */
  Optional<Origin> origin();

  /** Returns what is wrong with its labels or owners, which then read as empty. */
  Optional<String> defect();

  /** Returns the owner that has the {@code controller} flag. */
  default Optional<ObjectRef> controller() {
    return owners().stream().filter(Owner::controller).map(Owner::ref).findFirst();
  }

  /** Returns an annotation, if it is there. It must have been declared, as any field must. */
  default Optional<String> annotation(String key) {
    return field("metadata.annotations").get(key).scalar();
  }
}
