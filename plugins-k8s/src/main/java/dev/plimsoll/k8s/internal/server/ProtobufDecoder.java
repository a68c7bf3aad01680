package dev.plimsoll.k8s.internal.server;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Lists pods as protobuf, which the API server sends three times as fast as JSON. Their watch stays
 * JSON, since it carries little.
 */
final class ProtobufDecoder implements Decoder {
  private static final String TYPE = "application/vnd.kubernetes.protobuf";
  private static final byte[] MAGIC = {'k', '8', 's', 0};
  private static final ProtoSchema LIST_METADATA =
      new ProtoSchema()
          .one(2, "resourceVersion", PodSchema.TEXT)
          .one(3, "continue", PodSchema.TEXT);

  private final ProtoType pod;
  private final JsonDecoder json;

  private ProtobufDecoder(Projection fields, JsonDecoder json) {
    this.pod = PodSchema.POD.narrowedTo(fields);
    this.json = json;
  }

  /** Returns JSON's decoder unless this one knows every field that is wanted. */
  static Decoder bestFor(ResourceKind kind, Projection fields) {
    JsonDecoder json = new JsonDecoder(fields);
    boolean known =
        kind.equals(Kinds.POD)
            && PodSchema.POD
                .paths()
                .map(Projection::of)
                .reduce(Projection.of("apiVersion", "kind"), Projection::and)
                .covers(fields);
    return known && !json.isMetadataOnly() ? new ProtobufDecoder(fields, json) : json;
  }

  @Override
  public String accept(boolean list) {
    return (list ? TYPE + "," : "") + json.accept(list);
  }

  /** After the magic comes an envelope, whose second field is the list. */
  @Override
  public Value readList(InputStream body, Consumer<Value> head, Consumer<Value> items)
      throws IOException {
    byte[] start = body.readNBytes(MAGIC.length);
    if (!Arrays.equals(start, MAGIC)) {
      return json.readList(
          new SequenceInputStream(new ByteArrayInputStream(start), body), head, items);
    }
    ProtoSchema list =
        new ProtoSchema()
            .one(
                1,
                "metadata",
                in -> {
                  Map<String, Object> metadata = LIST_METADATA.read(in);
                  head.accept(Value.of(metadata));
                  return metadata;
                })
            .one(
                2,
                "items",
                in -> {
                  items.accept(Value.of(pod.read(in)));
                  return null;
                });
    CodedInputStream in = CodedInputStream.newInstance(body, 1 << 16);
    Value metadata = Value.of(null);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (WireFormat.getTagFieldNumber(tag) == 2) {
        metadata = Value.of(list.read(in)).get("metadata");
      } else {
        in.skipField(tag);
      }
    }
    if (!metadata.isPresent()) {
      throw new IOException("the answer is not a list");
    }
    return metadata;
  }

  @Override
  public void readWatch(InputStream body, BiConsumer<String, Value> events) {
    json.readWatch(body, events);
  }
}
