package dev.plimsoll.k8s.internal.watch;

import dev.plimsoll.formats.codec.ProtobufList;
import dev.plimsoll.formats.codec.ProtobufWatch;
import dev.plimsoll.formats.codec.UnknownFieldException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Reads built-in kinds, and the metadata of any kind, as protobuf, which the API server sends three
 * times as fast as JSON. A server that lacks protobuf answers in JSON.
 *
 * <p>A newer server may send a wanted field that has no name here. That list or watch ends with an
 * {@link UnknownFieldException}, and every later one is asked for as JSON.
 */
final class ProtobufDecoder implements Decoder {
  private static final Projection VERSION = Projection.of("metadata.resourceVersion");

  private final Projection fields;
  private final JsonDecoder json;
  private boolean needsJson;

  private ProtobufDecoder(Projection fields, JsonDecoder json) {
    this.fields = fields;
    this.json = json;
  }

  /** Returns the decoder with which the wanted fields of a kind are read fastest. */
  static Decoder bestFor(ResourceKind kind, Projection fields) {
    JsonDecoder json = new JsonDecoder(fields);
    return json.isMetadataOnly() || ProtobufList.knows(kind)
        ? new ProtobufDecoder(fields, json)
        : json;
  }

  @Override
  public String accept(boolean list) {
    return (needsJson ? "" : json.narrowed(ProtobufList.MEDIA_TYPE, list) + ",")
        + json.accept(list);
  }

  @Override
  public Value readList(InputStream body, Consumer<Value> head, Consumer<Value> items)
      throws IOException {
    BufferedInputStream answer = new BufferedInputStream(body, 1 << 16);
    if (needsJson || !ProtobufList.isProtobuf(answer)) {
      return json.readList(answer, head, items);
    }
    try {
      return ProtobufList.read(answer, fields, head, items);
    } catch (UnknownFieldException e) {
      needsJson = true;
      throw e;
    }
  }

  @Override
  public void readWatch(InputStream body, BiConsumer<String, Value> events) throws IOException {
    BufferedInputStream stream = new BufferedInputStream(body);
    if (needsJson || !ProtobufWatch.isProtobuf(stream)) {
      json.readWatch(stream, events);
      return;
    }
    try {
      ProtobufWatch.read(stream, fields.and(VERSION), events);
    } catch (UnknownFieldException e) {
      needsJson = true;
      throw e;
    }
  }
}
