package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * What Kubernetes wraps a protobuf message in, in etcd and in answers alike: four magic bytes, and
 * then a {@code runtime.Unknown} that holds the message with its kind.
 */
record Envelope(ResourceKind kind, Bytes message) {
  static final byte[] MAGIC = {'k', '8', 's', 0};

  private static final Schema.Message UNKNOWN = Schema.message("runtime.Unknown");
  static final int TYPE = UNKNOWN.field("typeMeta").tag();
  static final int MESSAGE = UNKNOWN.field("raw").tag();
  private static final int CONTENT_ENCODING = UNKNOWN.field("contentEncoding").tag();
  private static final int CONTENT_TYPE = UNKNOWN.field("contentType").tag();
  private static final int API_VERSION =
      Schema.message("runtime.TypeMeta").field("apiVersion").tag();
  private static final int KIND = Schema.message("runtime.TypeMeta").field("kind").tag();

  static Envelope open(Bytes value) throws IOException {
    if (!value.startsWith(MAGIC)) {
      throw new IOException("an object lacks Kubernetes' protobuf envelope");
    }
    Bytes unknown = value.slice(MAGIC.length, value.length());
    Envelope envelope = new Envelope(kindIn(unknown.field(TYPE)), unknown.field(MESSAGE));
    if (envelope.message.length() == 0) {
      throw new IOException("a protobuf envelope is empty");
    }
    return envelope;
  }

  static ResourceKind kindIn(Bytes type) throws IOException {
    return ResourceKind.parse(type.field(API_VERSION).text(), type.field(KIND).text());
  }

  /** Returns the size of the envelope around a message of this size. */
  static int size(ResourceKind kind, int messageBytes) {
    return MAGIC.length + fieldSize(typeSize(kind)) + fieldSize(messageBytes) + 2 * fieldSize(0);
  }

  /** Returns the size of a delimited field whose tag takes one byte. */
  static int fieldSize(int contentBytes) {
    return 1 + CodedOutputStream.computeUInt32SizeNoTag(contentBytes) + contentBytes;
  }

  /** Returns the envelope as the API server writes it. */
  Bytes toBytes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream(size(kind, message.length()));
    out.write(MAGIC);
    writeHeader(out, TYPE, typeSize(kind));
    writeField(out, API_VERSION, Bytes.of(kind.apiVersion().getBytes(UTF_8)));
    writeField(out, KIND, Bytes.of(kind.kind().getBytes(UTF_8)));
    writeField(out, MESSAGE, message);
    writeField(out, CONTENT_ENCODING, Bytes.EMPTY);
    writeField(out, CONTENT_TYPE, Bytes.EMPTY);
    return Bytes.of(out.toByteArray());
  }

  /** Writes the tag and the length that begin a delimited field. */
  private static void writeHeader(OutputStream out, int tag, int contentBytes) throws IOException {
    CodedOutputStream header = CodedOutputStream.newInstance(out, 0);
    header.writeUInt32NoTag(tag);
    header.writeUInt32NoTag(contentBytes);
    header.flush();
  }

  static void writeField(OutputStream out, int tag, Bytes content) throws IOException {
    writeHeader(out, tag, content.length());
    content.writeTo(out);
  }

  private static int typeSize(ResourceKind kind) {
    return fieldSize(kind.apiVersion().length()) + fieldSize(kind.kind().length());
  }
}
