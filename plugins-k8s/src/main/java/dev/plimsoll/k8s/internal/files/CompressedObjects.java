package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.internal.TreeReader;
import dev.plimsoll.k8s.internal.JsonTrees;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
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
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
  private final JsonGenerator json =
      TreeReader.JSON.createGenerator(
          ObjectWriteContext.empty(), new DeflaterOutputStream(bytes, deflater, 1 << 12));
  private final List<Origin> origins = new ArrayList<>();
  final Set<String> versions = new LinkedHashSet<>();

  /** Whether all came from a server without a namespace, so that the kind cannot have any. */
  boolean looksClusterScoped = true;

  void add(ResourceKind kind, Map<String, @Nullable Object> object, Origin origin) {
    Value metadata = Value.of(object).get("metadata");
    looksClusterScoped &=
        !metadata.get("namespace").isPresent()
            && (metadata.get("resourceVersion").isPresent() || kind.kind().startsWith("Cluster"));
    versions.add(kind.version());
    origins.add(origin);
    write(object);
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
        visitor.accept(Defaults.members(JsonTrees.read(parser, fields)), origin);
      }
    }
  }

  private void write(@Nullable Object value) {
    if (value instanceof Map<?, ?> object) {
      json.writeStartObject();
      object.forEach(
          (name, member) -> {
            json.writeName(name.toString());
            write(member);
          });
      json.writeEndObject();
    } else if (value instanceof List<?> array) {
      json.writeStartArray();
      array.forEach(this::write);
      json.writeEndArray();
    } else if (value instanceof String text) {
      json.writeString(text);
    } else {
      json.writeRawValue(String.valueOf(value));
    }
  }
}
