package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An object as the store keeps it. Everything but its name and UID is interned. */
record StoredObject(
    Provenance provenance,
    String namespace,
    String name,
    String uid,
    Map<String, String> labels,
    List<Owner> owners,
    Map<String, Object> fields,
    @Nullable Origin writtenAt,
    @Nullable String problem)
    implements KubeObject {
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

  static final Comparator<KubeObject> BY_NAME =
      comparing(KubeObject::namespace).thenComparing(KubeObject::name);

  static StoredObject of(
      Value json,
      Provenance listed,
      Projection fields,
      @Nullable Origin origin,
      LossyInterner interner) {
    Value metadata = json.get("metadata");
    String name =
        metadata
            .get("name")
            .scalar()
            .orElseThrow(() -> metadata.get("name").malformed("is missing"));
    String namespace = interner.intern(metadata.get("namespace").scalar().orElse(""));
    String apiVersion = json.get("apiVersion").text();
    Provenance provenance =
        apiVersion.isEmpty()
            ? listed
            : interner.intern(
                new Provenance(ResourceKind.parse(apiVersion, listed.kind.kind()), listed.source));
    Map<String, String> labels = Map.of();
    List<Owner> owners = List.of();
    String problem = null;
    try {
      labels = interner.copyTexts(metadata.get("labels").textMembers());
      List<Owner> listedOwners = new ArrayList<>();
      for (Value reference : metadata.get("ownerReferences").elements()) {
        listedOwners.add(owner(reference, namespace, interner));
      }
      owners = interner.intern(List.copyOf(listedOwners));
    } catch (MalformedException e) {
      problem = e.getMessage();
    }
    return new StoredObject(
        provenance,
        namespace,
        name,
        metadata.get("uid").scalar().orElse(""),
        labels,
        owners,
        interner.copyMembers((Map<?, ?>) json.json().orElseThrow(), fields),
        origin,
        problem);
  }

  private static Owner owner(Value reference, String namespace, LossyInterner interner) {
    return new Owner(
        new ObjectRef(
            interner.intern(reference.get("apiVersion").text()),
            interner.intern(reference.get("kind").text()),
            namespace,
            reference.get("name").scalar().orElse(""),
            reference.get("uid").scalar().orElse("")),
        reference.get("controller").isTrue());
  }

  @Override
  public ObjectRef ref() {
    ResourceKind kind = provenance.kind;
    return new ObjectRef(kind.apiVersion(), kind.kind(), namespace, name, uid);
  }

  @Override
  public String source() {
    return provenance.source;
  }

  @Override
  public Value field(String path) {
    return path.isEmpty() ? Value.of(fields) : Value.of(fields).at(path);
  }

  @Override
  public Optional<Origin> origin() {
    return Optional.ofNullable(writtenAt);
  }

  @Override
  public Optional<String> defect() {
    return Optional.ofNullable(problem);
  }

  /** Leaves out the fields, which could be a Secret's. */
  @Override
  public String toString() {
    return ref().toString();
  }
}
