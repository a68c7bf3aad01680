package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredValue;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes values as the API server stores them: protobuf in its envelope, JSON, CBOR, or any of
 * those encrypted. One thread at a time may use it.
 *
 * <p>Why a value could not be decoded is dropped on purpose. A parser's message quotes what it
 * read, and that may be a Secret.
 */
public final class StoredValueDecoder {
  private static final byte[] ENCRYPTED = "k8s:enc:".getBytes(UTF_8);
  private static final Value MISSING = Value.of(null);

  private final Projection fields;
  private final boolean wantsResourceVersion;
  private final Map<String, MessageReader> readers = new HashMap<>();

  /** Creates a decoder of these fields. */
  public StoredValueDecoder(Projection fields) {
    this.fields = fields;
    wantsResourceVersion = fields.covers(Projection.of("metadata.resourceVersion"));
  }

  /**
   * Returns the value, which is valid for as long as the bytes are left unchanged.
   *
   * @param revision when it was last written, which is the object's resource version
   */
  public StoredValue decode(byte[] key, KeyPlace place, Bytes value, long revision) {
    if (value.startsWith(ENCRYPTED)) {
      return new Decoded(key, place, value, StoredValue.Form.ENCRYPTED, MISSING);
    }
    try {
      Map<String, ? extends @Nullable Object> object =
          value.startsWith(Envelope.MAGIC)
              ? read(Envelope.open(value))
              : TreeReader.readObject(value, fields);
      if (wantsResourceVersion && object.get("metadata") instanceof Map<?, ?> metadata) {
        setResourceVersion(metadata, revision);
      }
      return new Decoded(key, place, value, StoredValue.Form.OBJECT, Value.of(object));
    } catch (IOException | RuntimeException e) {
      return new Decoded(key, place, value, StoredValue.Form.UNDECODABLE, MISSING);
    }
  }

  /** Returns whether an object is protobuf of a kind or version that the descriptors lack. */
  public static boolean hasOnlyMetadata(StoredValue object) {
    return object instanceof Decoded decoded && decoded.hasOnlyMetadata();
  }

  private Map<String, Object> read(Envelope envelope) throws IOException {
    Schema.Message type = typeOf(envelope);
    MessageReader reader =
        readers.computeIfAbsent(
            type.name(), name -> MessageReader.of(type, fields, Audience.STORAGE));
    return MessageReader.withKind(reader.read(envelope.message()), envelope.kind(), fields);
  }

  /**
   * Of a kind that the schema lacks, such as one of OpenShift's, the metadata can still be read.
   */
  private static Schema.Message typeOf(Envelope envelope) {
    return Schema.of(envelope.kind()).orElseGet(() -> Schema.message(Schema.ANY_OBJECT));
  }

  @SuppressWarnings("unchecked") // Both readers make maps that take any value under a name.
  private static void setResourceVersion(Map<?, ?> metadata, long revision) {
    ((Map<String, Object>) metadata).put("resourceVersion", Long.toString(revision));
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared, and the key is only lent.
  private record Decoded(byte[] key, KeyPlace place, Bytes value, Form form, Value object)
      implements StoredValue {
    boolean hasOnlyMetadata() {
      try {
        return value.startsWith(Envelope.MAGIC) && !Schema.has(Envelope.open(value).kind());
      } catch (IOException e) {
        return false;
      }
    }

    @Override
    public int valueBytes() {
      return value.length();
    }

    @Override
    public Map<String, Integer> fieldBytes() {
      try {
        if (form != Form.OBJECT) {
          return Map.of();
        }
        if (!value.startsWith(Envelope.MAGIC)) {
          return FieldSizes.ofDocument(value);
        }
        Envelope envelope = Envelope.open(value);
        return FieldSizes.ofProtobuf(typeOf(envelope), envelope.message());
      } catch (IOException | RuntimeException e) {
        // The damage is in a part that decoding skipped, so none of the bytes can be placed.
        return Map.of();
      }
    }
  }
}
