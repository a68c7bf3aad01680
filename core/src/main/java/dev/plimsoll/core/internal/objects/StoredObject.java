package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object as the store keeps it: a template, and how it differs from that. The table holds those
 * two and makes one of these for each read. Its labels and fields are {@link Branches}, which
 * decode only the scalars that are asked for.
 */
final class StoredObject implements KubeObject {
  /** The kind and the source, as one value that all objects of a type share. */
  record Provenance(ResourceKind kind, String source) {}

  /** What is read of every object, whatever is declared. */
  static final Projection IDENTITY =
      Projection.of(
          "apiVersion",
          "kind",
          "metadata.namespace",
          "metadata.name",
          "metadata.uid",
          "metadata.labels",
          "metadata.ownerReferences");

  final Template template;
  final byte[] delta;

  /** What its reader may see. The store keeps what all of a type's readers declared. */
  private final Projection declared;

  StoredObject(Template template, byte[] delta) {
    this(template, delta, Projection.ALL);
  }

  private StoredObject(Template template, byte[] delta, Projection declared) {
    this.template = template;
    this.delta = delta;
    this.declared = declared;
  }

  /** Returns it as a reader who declared these fields is to see it. */
  StoredObject showing(Projection fields) {
    return new StoredObject(template, delta, fields);
  }

  Object scalar(int position) {
    return Delta.read(delta, template.scalars, position);
  }

  /** Returns whether a run of scalars here equals one in another object. */
  boolean hasScalarsOf(StoredObject other, int from, int otherFrom, int count) {
    if (template.equals(other.template) && from == otherFrom) {
      return Delta.agree(delta, other.delta, from, from + count);
    }
    for (int i = 0; i < count; i++) {
      if (!scalar(from + i).equals(other.scalar(otherFrom + i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public ObjectRef ref() {
    Template.Header header = template.header;
    return new ObjectRef(
        header.apiVersion(), header.provenance().kind().kind(), header.namespace(), name(), uid());
  }

  @Override
  public String namespace() {
    return template.header.namespace();
  }

  @Override
  public String name() {
    return (String) scalar(Template.NAME);
  }

  String uid() {
    return (String) scalar(Template.UID);
  }

  @Override
  @SuppressWarnings("unchecked") // Labels are stored as texts.
  public Map<String, String> labels() {
    return (Map<String, String>)
        Branches.of(this, template.header.labels(), Template.FIRST_LABEL, Projection.ALL);
  }

  @Override
  public List<Owner> owners() {
    return template.header.owners();
  }

  @Override
  public Optional<ObjectRef> controller() {
    return controllerAmong(owners());
  }

  static Optional<ObjectRef> controllerAmong(List<Owner> owners) {
    for (Owner owner : owners) {
      if (owner.controller()) {
        return Optional.of(owner.ref());
      }
    }
    return Optional.empty();
  }

  @Override
  public String source() {
    return template.header.provenance().source();
  }

  @Override
  public Value field(String path) {
    Value fields =
        Value.of(
            Branches.of(this, template.header.fields(), template.header.firstField(), declared),
            declared);
    return path.isEmpty() ? fields : fields.at(path);
  }

  @Override
  public Optional<Origin> origin() {
    return Optional.ofNullable(template.header.file())
        .map(file -> new Origin(file, (Integer) scalar(Template.LINE)));
  }

  @Override
  public Optional<String> defect() {
    return Optional.ofNullable(template.header.problem());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredObject that
        && (template.equals(that.template)
            ? Arrays.equals(delta, that.delta)
            : template.header.equals(that.template.header)
                && hasScalarsOf(that, 0, 0, template.scalars.length));
  }

  @Override
  public int hashCode() {
    return 31 * namespace().hashCode() + name().hashCode();
  }

  /** Leaves out the fields, which could be a Secret's. */
  @Override
  public String toString() {
    return ref().toString();
  }
}
