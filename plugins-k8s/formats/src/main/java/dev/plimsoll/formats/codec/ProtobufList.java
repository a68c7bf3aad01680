package dev.plimsoll.formats.codec;

import com.google.protobuf.CodedInputStream;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads a page of a list in protobuf as it arrives, and holds one item at a time. */
public final class ProtobufList {
  /** The media type to ask for. */
  public static final String MEDIA_TYPE = "application/vnd.kubernetes.protobuf";

  private static final Schema.Message LIST = Schema.message("meta.v1.PartialObjectMetadataList");
  private static final int METADATA = LIST.field("metadata").tag();
  private static final int ITEMS = LIST.field("items").tag();
  private static final MessageReader METADATA_READER =
      MessageReader.of(
          Schema.message(LIST.field("metadata").type()),
          Projection.of("resourceVersion", "continue"),
          Audience.STORAGE);

  /** Takes the items of a list, each of which is valid only during the call. */
  interface Items {
    void accept(Bytes item) throws IOException;
  }

  private final InputStream body;
  private final Frames frames;

  private ProtobufList(InputStream body) {
    this.body = body;
    frames = new Frames(body);
  }

  /** Returns whether lists of the kind can be decoded, at some version if the kind names none. */
  public static boolean knows(ResourceKind kind) {
    return Schema.has(kind);
  }

  /** Returns whether an answer is protobuf, and leaves it unread. */
  public static boolean isProtobuf(BufferedInputStream body) throws IOException {
    body.mark(Envelope.MAGIC.length);
    byte[] start = body.readNBytes(Envelope.MAGIC.length);
    body.reset();
    return Arrays.equals(start, Envelope.MAGIC);
  }

  /**
   * Passes on the list's metadata and then the wanted fields of each item, and returns the
   * metadata.
   *
   * @throws UnknownFieldException if only JSON can give all that is wanted
   */
  public static Value read(
      BufferedInputStream body, Projection fields, Consumer<Value> head, Consumer<Value> items)
      throws IOException {
    return read(
        body,
        head,
        kind -> {
          MessageReader reader = MessageReader.forLister(kind, fields);
          return item -> items.accept(Value.of(reader.read(item)));
        });
  }

  /** Passes each item, undecoded, to what the function gives for the items' kind. */
  static Value read(
      BufferedInputStream body, Consumer<Value> head, Function<ResourceKind, Items> itemsOf)
      throws IOException {
    body.skipNBytes(Envelope.MAGIC.length);
    ProtobufList list = new ProtobufList(body);
    list.expect(Envelope.TYPE);
    ResourceKind kind = Envelope.kindIn(list.frames.next(list.readVarint()));
    Items items =
        itemsOf.apply(ResourceKind.parse(kind.apiVersion(), kind.kind().replaceFirst("List$", "")));
    list.expect(Envelope.MESSAGE);
    Value metadata = list.readFields(list.readVarint(), head, items);
    // A connection can be used again only once its answer has been read to the end.
    body.transferTo(OutputStream.nullOutputStream());
    return metadata;
  }

  private Value readFields(int listBytes, Consumer<Value> head, Items items) throws IOException {
    Value metadata = Value.of(null);
    for (int left = listBytes; left > 0; ) {
      int tag = readVarint();
      Bytes field = frames.next(readVarint());
      left -= Envelope.fieldSize(field.length());
      if (tag == ITEMS) {
        items.accept(field);
      } else if (tag == METADATA) {
        metadata = Value.of(METADATA_READER.read(field));
        head.accept(metadata);
      } else {
        throw notAList();
      }
    }
    if (!metadata.isPresent()) {
      throw notAList();
    }
    return metadata;
  }

  private void expect(int tag) throws IOException {
    if (readVarint() != tag) {
      throw notAList();
    }
  }

  private int readVarint() throws IOException {
    int first = body.read();
    if (first < 0) {
      throw Frames.cutShort();
    }
    return CodedInputStream.readRawVarint32(first, body);
  }

  private static IOException notAList() {
    return new IOException("the answer is not a list");
  }
}
