package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.formats.codec.TreeReader;
import dev.plimsoll.k8s.internal.files.ObjectReader.Event;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectWriteContext;

/**
 * The objects of one kind, as compressed JSON in memory. Standard input can be read only once, and
 * which fields are wanted is not known until later; this keeps them all in a few percent of the
 * file's size. One thread adds and then seals, after which any may read.
 */
final class CompressedObjects {
  private record Name(String namespace, String name) {}

  /** One appearance of an object. Equal content has an equal fingerprint. */
  private record Copy(
      Name name, String uid, String resourceVersion, long fingerprint, Event event, Origin origin) {
    /** A recorded watch holds one object many times over, and a backup may hold it twice. */
    boolean conflictsWith(Copy earlier) {
      boolean sameUid = !uid.isEmpty() && uid.equals(earlier.uid);
      boolean sameVersion =
          !resourceVersion.isEmpty() && resourceVersion.equals(earlier.resourceVersion);
      boolean sameFile = origin.file().equals(earlier.origin.file());
      boolean expected =
          event == Event.MODIFIED
              || event == Event.DELETED
              || (sameUid && (event == Event.ADDED || (sameFile && !sameVersion)));
      return !expected && fingerprint != earlier.fingerprint;
    }
  }

  private final ResourceKind kind;
  private final String defaultNamespace;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
  private final JsonGenerator json =
      TreeReader.JSON.createGenerator(
          ObjectWriteContext.empty(), new DeflaterOutputStream(bytes, deflater, 1 << 12));
  private final ArrayList<Copy> copies = new ArrayList<>();

  /** Where each object in the bytes was written, or null if a later one replaced it. */
  private final List<@Nullable Origin> origins = new ArrayList<>();

  private final Set<String> versions = new LinkedHashSet<>();
  private boolean lookClusterScoped = true;
  private boolean given;

  CompressedObjects(ResourceKind kind, String defaultNamespace) {
    this.kind = kind;
    this.defaultNamespace = defaultNamespace;
  }

  void add(String version, Map<String, @Nullable Object> object, Event event, Origin origin) {
    Map<String, @Nullable Object> metadata = Defaults.members(object.get("metadata"));
    String resourceVersion = Objects.toString(metadata.get("resourceVersion"), "");
    lookClusterScoped &=
        metadata.get("namespace") == null
            && (!resourceVersion.isEmpty() || kind.kind().startsWith("Cluster"));
    versions.add(version);
    Name name =
        new Name(
            Defaults.namespace(metadata, defaultNamespace), String.valueOf(metadata.get("name")));
    String uid = Objects.toString(metadata.get("uid"), "");
    copies.add(new Copy(name, uid, resourceVersion, write(object), event, origin));
  }

  /**
   * Settles which objects stand: the last of each name, unless that is a deletion.
   *
   * @param leftOut the files whose objects do not count
   * @param conflicts is told of each object that replaces a different one
   */
  void keepLatest(Set<String> leftOut, Consumer<String> conflicts) {
    Map<Name, Integer> latest = new HashMap<>();
    for (Copy copy : copies) {
      int index = origins.size();
      boolean counts = !leftOut.contains(copy.origin.file());
      boolean stands = counts && copy.event != Event.DELETED;
      origins.add(stands ? copy.origin : null);
      given |= counts;
      Integer replaced =
          stands ? latest.put(copy.name, index) : counts ? latest.remove(copy.name) : null;
      if (replaced != null) {
        origins.set(replaced, null);
        Copy earlier = copies.get(replaced);
        if (copy.conflictsWith(earlier)) {
          conflicts.accept(
              "%s %s differs between %s and %s; the latter is used"
                  .formatted(kind.kind(), copy.name.name, earlier.origin, copy.origin));
        }
      }
    }
    copies.clear();
    copies.trimToSize();
  }

  /** Says whether all of its objects were in files that were left out. */
  boolean wasNeverGiven() {
    return !given;
  }

  Set<String> versions() {
    return versions;
  }

  /** Says whether all came from a server without a namespace, so that the kind cannot have any. */
  boolean lookClusterScoped() {
    return lookClusterScoped;
  }

  void seal() {
    json.close();
    deflater.end();
  }

  void forEach(Projection fields, BiConsumer<Map<String, @Nullable Object>, Origin> visitor) {
    try (JsonParser parser =
        JsonTrees.parser(new InflaterInputStream(new ByteArrayInputStream(bytes.toByteArray())))) {
      for (Origin origin : origins) {
        parser.nextToken();
        if (origin == null) {
          parser.skipChildren();
        } else {
          visitor.accept(Defaults.members(JsonTrees.read(parser, fields)), origin);
        }
      }
    }
  }

  /** Writes a value, and returns a hash of it in which the order of members does not count. */
  private long write(@Nullable Object value) {
    long hash = 0;
    if (value instanceof Map<?, ?> object) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : object.entrySet()) {
        json.writeName(member.getKey().toString());
        hash += mix(member.getKey().hashCode(), write(member.getValue()));
      }
      json.writeEndObject();
    } else if (value instanceof List<?> array) {
      json.writeStartArray();
      for (Object element : array) {
        hash = mix(hash, write(element));
      }
      json.writeEndArray();
    } else {
      String text = String.valueOf(value);
      if (value instanceof String) {
        json.writeString(text);
      } else {
        json.writeRawValue(text);
      }
      hash = mix(text.length(), text.hashCode());
    }
    return hash;
  }

  private static long mix(long first, long second) {
    long mixed = (first * 0x9E3779B97F4A7C15L + second + 1) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 31);
  }
}
