package dev.plimsoll.formats.codec;

import dev.plimsoll.spi.lister.ResourceKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A built-in object, which is stored with an empty resource version. */
record ServedProtobuf(
    ResourceKind kind, Bytes message, Bytes metadata, String namespace, String name, Bytes version)
    implements ServedObject {
  private static final Schema.Field METADATA = Schema.message(Schema.ANY_OBJECT).field("metadata");
  private static final int NAMESPACE = Schema.message(METADATA.type()).field("namespace").tag();
  private static final int NAME = Schema.message(METADATA.type()).field("name").tag();
  private static final int VERSION = Schema.message(METADATA.type()).field("resourceVersion").tag();

  static ServedProtobuf of(ResourceKind kind, Bytes message) throws IOException {
    Bytes metadata = message.field(METADATA.tag());
    return new ServedProtobuf(
        kind,
        message,
        metadata,
        metadata.field(NAMESPACE).text(),
        metadata.field(NAME).text(),
        metadata.field(VERSION));
  }

  @Override
  public String resourceVersion() {
    return version.text();
  }

  @Override
  public int storedBytes() {
    int metadataBytes =
        metadata.length() - Envelope.fieldSize(version.length()) + Envelope.fieldSize(0);
    return Envelope.size(
        kind,
        message.length()
            - Envelope.fieldSize(metadata.length())
            + Envelope.fieldSize(metadataBytes));
  }

  @Override
  public Bytes stored() throws IOException {
    Bytes storedMetadata = replace(metadata, VERSION, version, Bytes.EMPTY);
    return new Envelope(kind, replace(message, METADATA.tag(), metadata, storedMetadata)).toBytes();
  }

  /** Returns a copy of a message in which the contents of one field, a slice of it, are others. */
  private static Bytes replace(Bytes message, int tag, Bytes old, Bytes replacement)
      throws IOException {
    int end = message.indexOf(old) + old.length();
    ByteArrayOutputStream out = new ByteArrayOutputStream(message.length());
    message.slice(0, end - Envelope.fieldSize(old.length())).writeTo(out);
    Envelope.writeField(out, tag, replacement);
    message.slice(end, message.length()).writeTo(out);
    return Bytes.of(out.toByteArray());
  }
}
