package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.IOException;
import java.util.Map;
import tools.jackson.core.JsonParser;

/**
 * A custom resource, a definition of one or an APIService. Each is stored as one line of JSON that
 * has its kind and no resource version.
 *
 * @param hasKind false for an item of a built-in type's list, which leaves the kind to the list
 */
record ServedJson(
    ResourceKind kind,
    Bytes json,
    boolean hasKind,
    String namespace,
    String name,
    String resourceVersion)
    implements ServedObject {
  private static final Projection IDENTITY = Projection.of("namespace", "name", "resourceVersion");
  private static final int VERSION_FRAMING = "\"resourceVersion\":\"\",".length();

  /** Reads no further than the metadata, which the server writes after the kind. */
  static ServedJson of(ResourceKind kind, Bytes json) throws IOException {
    try (JsonParser parser = TreeReader.openObject(json)) {
      boolean hasKind = false;
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        hasKind |= name.equals("kind");
        if (name.equals("metadata")) {
          Value metadata = Value.of(TreeReader.read(parser, IDENTITY, Audience.STORAGE));
          return new ServedJson(
              kind,
              json,
              hasKind,
              metadata.get("namespace").text(),
              metadata.get("name").text(),
              metadata.get("resourceVersion").text());
        }
        parser.skipChildren();
      }
      throw new IOException("an object has no metadata");
    }
  }

  @Override
  public int storedBytes() {
    return hasKind && !StoredDefinition.isDefinition(kind)
        ? json.length() - VERSION_FRAMING - resourceVersion.length() + "\n".length()
        : stored().length();
  }

  @Override
  public Bytes stored() {
    Map<String, String> object = RawJson.members(json.text());
    object.put("apiVersion", RawJson.quote(kind.apiVersion()));
    object.put("kind", RawJson.quote(kind.kind()));
    RawJson.edit(object, "metadata", metadata -> metadata.remove("resourceVersion"));
    if (StoredDefinition.isDefinition(kind)) {
      StoredDefinition.convert(object);
    }
    return Bytes.of((RawJson.object(object) + "\n").getBytes(UTF_8));
  }
}
