package dev.plimsoll.spi.feed;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a subscriber is told of an object. It gets an update when this changes. Immutable. */
public final class Metadata {
  /** What must be declared of an object for {@link #of} to give all of it. */
  public static final Projection FIELDS = Projection.of("metadata.generateName");

  // The object is far smaller than its name, its UID and its labels would be on their own.
  private final KubeObject object;
  private final @Nullable Function<KubeObject, Map<String, String>> status;
  private final Map<String, List<String>> references;

  private Metadata(
      KubeObject object,
      @Nullable Function<KubeObject, Map<String, String>> status,
      Map<String, List<String>> references) {
    this.object = object;
    this.status = status;
    this.references = references;
  }

  /** Returns an object's identity and labels. */
  public static Metadata of(KubeObject object) {
    Metadata metadata = new Metadata(object, null, Map.of());
    metadata.generateName(); // A malformed one fails here, and not when it is sent.
    return metadata;
  }

  /** Returns a copy with a status, such as a pod's {@code podIP}. */
  public Metadata withStatus(Map<String, String> fields) {
    Map<String, String> copy = Map.copyOf(fields);
    return withStatusFrom(any -> copy);
  }

  /**
   * Returns a copy whose status is read from the object at each use, and so takes no memory. The
   * reader must be pure, and return an immutable map.
   */
  public Metadata withStatusFrom(Function<KubeObject, Map<String, String>> reader) {
    requireNonNull(reader.apply(object)); // A malformed status fails here, and not when it is sent.
    return new Metadata(object, reader, references);
  }

  /** Returns a copy that refers to other objects: their UIDs, by kind. */
  public Metadata withReferences(Map<String, List<String>> uids) {
    return new Metadata(object, status, Map.copyOf(uids));
  }

  /** Returns the object. */
  public ObjectRef ref() {
    return object.ref();
  }

  /** Returns the prefix that its name was made from, or empty. */
  public String generateName() {
    return object.field("metadata.generateName").text();
  }

  /** Returns its labels. */
  public Map<String, String> labels() {
    return object.labels();
  }

  /** Returns its status, if its kind has one here. */
  public Optional<Map<String, String>> status() {
    return Optional.ofNullable(status).map(reader -> reader.apply(object));
  }

  /** Returns the UIDs that it refers to, by kind. */
  public Map<String, List<String>> references() {
    return references;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Metadata that
            && references.equals(that.references)
            && status().equals(that.status())
            && (object.equals(that.object)
                || (ref().equals(that.ref())
                    && generateName().equals(that.generateName())
                    && labels().equals(that.labels()))));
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
