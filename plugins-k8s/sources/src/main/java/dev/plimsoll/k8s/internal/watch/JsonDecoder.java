package dev.plimsoll.k8s.internal.watch;

import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Decodes JSON, and asks for metadata alone where no other field is wanted. */
final class JsonDecoder implements Decoder {
  private static final Projection METADATA = Projection.of("apiVersion", "kind", "metadata");
  private static final Projection PROTOCOL =
      Projection.of("metadata.resourceVersion", "code", "message");

  private final Projection fields;
  private final boolean metadataOnly;

  JsonDecoder(Projection wanted) {
    fields = wanted.and(PROTOCOL);
    metadataOnly = METADATA.covers(wanted);
  }

  boolean isMetadataOnly() {
    return metadataOnly;
  }

  @Override
  public String accept(boolean list) {
    return metadataOnly ? narrowed(ApiClient.JSON, list) + "," + ApiClient.JSON : ApiClient.JSON;
  }

  /** Returns the media type with which a format carries no more than metadata, if that will do. */
  String narrowed(String mediaType, boolean list) {
    return metadataOnly
        ? mediaType + ";g=meta.k8s.io;v=v1;as=PartialObjectMetadata" + (list ? "List" : "")
        : mediaType;
  }

  @Override
  public Value readList(InputStream body, Consumer<Value> head, Consumer<Value> items)
      throws IOException {
    try (JsonParser parser = JsonTrees.parser(body)) {
      Value metadata = Value.of(null);
      boolean hasItems = false;
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
        hasItems |= name.equals("items");
        if (name.equals("items") && isArray) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.accept(Value.of(JsonTrees.read(parser, fields)));
          }
        } else if (name.equals("metadata")) {
          metadata = Value.of(JsonTrees.read(parser, Projection.ALL));
          head.accept(metadata);
        } else {
          parser.skipChildren();
        }
      }
      if (!hasItems) {
        throw new IOException("the answer is not a list");
      }
      return metadata;
    }
  }

  @Override
  public void readWatch(InputStream body, BiConsumer<String, Value> events) {
    try (JsonParser parser = JsonTrees.parser(body)) {
      while (parser.nextToken() != null) {
        Map<String, Value> event = new HashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          event.put(name, Value.of(JsonTrees.read(parser, fields)));
        }
        events.accept(
            event.getOrDefault("type", Value.of(null)).text(),
            event.getOrDefault("object", Value.of(null)));
      }
    }
  }
}
