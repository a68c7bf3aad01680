package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.spi.PlimsollException.Code.DENIED;
import static dev.plimsoll.spi.PlimsollException.Code.UNAVAILABLE;

import com.google.protobuf.ByteString;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.formats.types.CustomDefinition;
import dev.plimsoll.formats.types.SchemaDefaults;
import dev.plimsoll.formats.types.Trees;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.StoredValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One list of one type, which gives its objects as the API server would, or says why it cannot. */
final class TypeListing {
  /** The fields that are the same in every version of every type. */
  private static final Projection COMMON = Projection.of("apiVersion", "kind", "metadata");

  private final StoredObjects objects;
  private final CatalogEntry type;
  private final ResourceKind target;
  private final boolean acceptsAnyVersion;
  private final Projection fields;
  private final boolean wantsOnlyMetadata;

  private final Map<String, SchemaDefaults> defaultsByVersion = new HashMap<>();
  private final Set<ResourceKind> seenKinds = new HashSet<>();
  private int damaged;
  private int unconverted;

  TypeListing(StoredObjects objects, CatalogEntry type, ResourceKind wanted, Projection fields) {
    this.objects = objects;
    this.type = type;
    this.fields = fields;
    acceptsAnyVersion = wanted.version().isEmpty();
    target = acceptsAnyVersion ? type.preferred() : wanted;
    wantsOnlyMetadata = COMMON.covers(fields);
  }

  /**
   * Passes on the objects, and returns what the list lacks.
   *
   * @throws PlimsollException if the type cannot be read
   */
  List<String> run(List<ValueIndex.Entry> entries, Consumer<Value> visitor) {
    objects.read(entries, fields, value -> serve(value).ifPresent(visitor));
    if (damaged > 0 && damaged == entries.size()) {
      throw cannotList(UNAVAILABLE, "no value can be decoded");
    }
    List<String> gaps = new ArrayList<>();
    if (damaged > 0) {
      gaps.add(count(damaged) + " cannot be decoded, and so are left out");
    }
    if (unconverted > 0) {
      gaps.add(
          "%s are stored in a version other than %s, and are read without conversion"
              .formatted(count(unconverted), target.version()));
    }
    return gaps;
  }

  private String count(int some) {
    return some + " of the " + type.resource() + " in " + objects.name();
  }

  private Optional<Value> serve(StoredValue value) {
    if (value.form() == StoredValue.Form.ENCRYPTED) {
      throw cannotList(DENIED, "they are encrypted at rest");
    }
    ResourceKind stored = StoredObjects.kindOf(value).orElse(null);
    if (stored == null) {
      damaged++;
      return Optional.empty();
    }
    Map<String, @Nullable Object> object = Trees.members(value.object().json().orElseThrow());
    // A lister of the API server leaves these out too.
    Trees.members(object.get("metadata")).remove("managedFields");
    if (!wantsOnlyMetadata && seenKinds.add(stored) && StoredValueDecoder.hasOnlyMetadata(value)) {
      throw cannotList(
          UNAVAILABLE, "only the metadata of " + stored.apiVersion() + " can be decoded");
    }
    if (!wantsOnlyMetadata && type.isCustom()) {
      defaultsByVersion.computeIfAbsent(stored.version(), this::defaultsOf).apply(object);
    }
    if (!stored.equals(target)) {
      convert(object, stored);
    }
    return Optional.of(value.object());
  }

  private void convert(Map<String, @Nullable Object> object, ResourceKind stored) {
    if (wantsOnlyMetadata || type.versionsAreAlike()) {
      object.put("apiVersion", target.apiVersion());
    } else if (acceptsAnyVersion) {
      unconverted++;
    } else {
      throw cannotList(
          UNAVAILABLE,
          "they are stored as %s, which only a cluster can convert to %s"
              .formatted(stored.apiVersion(), target.version()));
    }
  }

  /** The API server takes an object's defaults from the version in which it is stored. */
  private SchemaDefaults defaultsOf(String version) {
    ByteString name = ByteString.copyFromUtf8("/" + type.resource());
    List<Value> schemas = new ArrayList<>();
    objects.read(
        objects.of(StoredObjects.DEFINITIONS).stream()
            .filter(entry -> entry.key().endsWith(name))
            .toList(),
        CustomDefinition.SCHEMAS,
        value -> new CustomDefinition(value.object()).schemaOf(version).ifPresent(schemas::add));
    return schemas.isEmpty() ? SchemaDefaults.NONE : new SchemaDefaults(schemas.get(0));
  }

  private PlimsollException cannotList(PlimsollException.Code code, String why) {
    return new PlimsollException(
        code, "cannot read the " + type.resource() + " in " + objects.name() + ": " + why);
  }
}
