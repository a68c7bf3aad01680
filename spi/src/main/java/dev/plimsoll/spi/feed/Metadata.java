package dev.plimsoll.spi.feed;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a subscriber is told of an object. It gets an update when this changes. Immutable. */
public final class Metadata {
  /** What must be declared of an object for {@link #of} to give all of it. */
  public static final Projection FIELDS = Projection.of("metadata.generateName");

  // The object is far smaller than its name, its UID and its labels would be on their own.
  private final KubeObject object;
  private final String generateName;

  private final @Nullable Map<String, String> status;
  private final Map<String, List<String>> references;

  private Metadata(
      KubeObject object,
      String generateName,
      @Nullable Map<String, String> status,
      Map<String, List<String>> references) {
    this.object = object;
    this.generateName = generateName;

    this.status = status;
    this.references = references;
  }

  /** Returns an object's identity and labels. */
  public static Metadata of(KubeObject object) {
    return new Metadata(object, object.field("metadata.generateName").text(), null, Map.of());
  }

  /** Returns a copy with a status, such as a pod's {@code podIP}. */
  public Metadata withStatus(Map<String, String> fields) {
    return new Metadata(object, generateName, Map.copyOf(fields), references);
  }

  /** Returns a copy that refers to other objects: their UIDs, by kind. */
  public Metadata withReferences(Map<String, List<String>> uids) {
    return new Metadata(object, generateName, status, Map.copyOf(uids));
  }

  /** Returns the object. */
  public ObjectRef ref() {
    return object.ref();
  }

  /** Returns the prefix that its name was made from, or empty. */
  public String generateName() {
    return generateName;
  }

  /** Returns its labels. */
  public Map<String, String> labels() {
    return object.labels();
  }

  /** Returns its status, if its kind has one here. */
  public Optional<Map<String, String>> status() {
    return Optional.ofNullable(status);
  }

  /** Returns the UIDs that it refers to, by kind. */
  public Map<String, List<String>> references() {
    return references;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Metadata that
        && ref().equals(that.ref())
        && generateName.equals(that.generateName)
        && labels().equals(that.labels())
        && Objects.equals(status, that.status)
        && references.equals(that.references);
  }

  @Override
  public int hashCode() {
    return ref().hashCode();
  }

  @Override
  public String toString() {
    return ref() + " " + labels() + " " + references;
  }
}
