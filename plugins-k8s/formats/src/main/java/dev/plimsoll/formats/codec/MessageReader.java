package dev.plimsoll.formats.codec;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the wanted fields of one protobuf message as the API server's JSON has them. The schema and
 * the projection are worked into a table by field number beforehand, so a field that is not wanted
 * costs one look-up and is skipped where it lies. Immutable.
 */
final class MessageReader implements ValueReader {
  // Protobuf writes a map as a list of entries, each with these two fields.
  private static final int ENTRY_KEY = 1;
  private static final int ENTRY_VALUE = 2;

  private static final ResourceKind CLAIM = new ResourceKind("", "v1", "PersistentVolumeClaim");

  /** Reads one occurrence of a field into the object that holds it. */
  private interface MemberReader {
    void read(CodedInputStream in, Map<String, Object> object) throws IOException;
  }

  private final String name;
  private final Audience audience;
  private final boolean wantsUnknownFields;

  // By field number. A field that the schema lacks has no tag, and one that is not wanted no
  // reader.
  private final int[] tags;
  private final @Nullable MemberReader[] members;

  private MessageReader(
      Schema.Message message,
      Projection wanted,
      boolean wantsUnknownFields,
      Audience audience,
      int depth) {
    this.name = message.name();
    this.audience = audience;
    this.wantsUnknownFields = wantsUnknownFields;
    tags = new int[1 + message.fields().stream().mapToInt(Schema.Field::number).max().orElse(0)];
    members = new MemberReader[tags.length];
    for (Schema.Field field : message.fields()) {
      tags[field.number()] = field.tag();
      members[field.number()] = memberReader(field, wanted, depth);
    }
  }

  /** Throws {@link UnknownFieldException} for a kind or a version that is newer than the table. */
  static MessageReader forLister(ResourceKind kind, Projection wanted) {
    return of(
        Schema.of(kind)
            .orElseThrow(() -> new UnknownFieldException(kind + " at " + kind.version())),
        wanted,
        Audience.LISTER);
  }

  static MessageReader of(Schema.Message message, Projection wanted, Audience audience) {
    return of(message, wanted, audience, 0);
  }

  private static MessageReader of(
      Schema.Message message, Projection wanted, Audience audience, int depth) {
    boolean wantsUnknownFields =
        wanted.covers(Projection.ALL)
            || !Projection.of(
                    Stream.concat(Stream.of("apiVersion", "kind"), memberNames(message))
                        .toArray(String[]::new))
                .covers(wanted);
    return new MessageReader(message, wanted, wantsUnknownFields, audience, depth);
  }

  /** Reads a message that is preceded by its length. */
  @Override
  public Map<String, Object> read(CodedInputStream in) throws IOException {
    Map<String, Object> object = new JsonObject<>();
    readInto(in, object);
    return object;
  }

  /** Reads a message that stands alone. */
  Map<String, Object> read(Bytes message) throws IOException {
    Map<String, Object> object = new JsonObject<>();
    readFields(message.protobuf(), object);
    return object;
  }

  /** Adds the two members that JSON has and protobuf keeps outside the message. */
  static Map<String, Object> withKind(
      Map<String, Object> object, ResourceKind kind, Projection wanted) {
    if (wanted.member("apiVersion") != null) {
      object.put("apiVersion", kind.apiVersion());
    }
    if (wanted.member("kind") != null) {
      object.put("kind", kind.kind());
    }
    return object;
  }

  private void readInto(CodedInputStream in, Map<String, Object> object) throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    readFields(in, object);
    in.popLimit(outer);
  }

  private void readFields(CodedInputStream in, Map<String, Object> object) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int number = WireFormat.getTagFieldNumber(tag);
      int expected = number < tags.length ? tags[number] : 0;
      if (expected == 0) {
        readUnknown(in, tag, object);
      } else if (tag != expected) {
        throw new IOException("field " + number + " of " + name + " has the wrong wire type");
      } else {
        MemberReader member = members[number];
        if (member == null) {
          in.skipField(tag);
        } else {
          member.read(in, object);
        }
      }
    }
  }

  /** Keeps each occurrence as a number or in base64, since the field's type is not known. */
  private void readUnknown(CodedInputStream in, int tag, Map<String, Object> object)
      throws IOException {
    int number = WireFormat.getTagFieldNumber(tag);
    if (!wantsUnknownFields) {
      in.skipField(tag);
    } else if (audience == Audience.LISTER) {
      throw new UnknownFieldException("field " + number + " of " + name);
    } else {
      Object value =
          switch (WireFormat.getTagWireType(tag)) {
            case WireFormat.WIRETYPE_VARINT -> Scalars.number(in.readInt64());
            case WireFormat.WIRETYPE_LENGTH_DELIMITED ->
                Base64.getEncoder().encodeToString(in.readByteArray());
            default ->
                throw new IOException(name + " has a wire type that Kubernetes does not use");
          };
      // Older servers wrote the fields that have since been removed even when they were empty.
      if (!value.equals("")) {
        listIn(object, "#" + number).add(value);
      }
    }
  }

  private @Nullable MemberReader memberReader(Schema.Field field, Projection ofMessage, int depth) {
    if (field.shape() == Schema.Shape.INLINE) {
      return new MessageReader(
              Schema.message(field.type()), ofMessage, wantsUnknownFields, audience, depth)
          ::readInto;
    }
    String member = field.name();
    Projection wanted = ofMessage.member(member);
    if (wanted == null || audience.skips(member, depth)) {
      return null;
    }
    if (field.shape() == Schema.Shape.MAP) {
      ValueReader values = valueReader(field, Projection.ALL, depth);
      return (in, object) -> readEntry(in, wanted, values, mapIn(object, member));
    }
    ValueReader values = valueReader(field, wanted, depth);
    if (field.shape() == Schema.Shape.LIST) {
      return (in, object) -> listIn(object, member).add(values.read(in));
    }
    boolean keepsZero = field.shape() == Schema.Shape.ONE;
    return (in, object) -> {
      Object value = values.read(in);
      if (value != null && (keepsZero || !Scalars.isZero(value))) {
        object.put(member, value);
      }
    };
  }

  private ValueReader valueReader(Schema.Field field, Projection wanted, int depth) {
    ValueReader scalar = Scalars.readerOf(field.type(), wanted);
    if (scalar != null) {
      return scalar;
    }
    MessageReader message = of(Schema.message(field.type()), wanted, audience, depth + 1);
    // The API server gives a StatefulSet's claims a kind, which no other nested object has.
    return field.name().equals("volumeClaimTemplates")
        ? in -> withKind(message.read(in), CLAIM, wanted)
        : message;
  }

  private static void readEntry(
      CodedInputStream in, Projection wanted, ValueReader values, Map<String, Object> map)
      throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    String key = "";
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int number = WireFormat.getTagFieldNumber(tag);
      if (number == ENTRY_KEY) {
        key = in.readString();
      } else if (number == ENTRY_VALUE && wanted.member(key) != null) {
        Object value = values.read(in);
        if (value != null) {
          map.put(key, value);
        }
      } else {
        in.skipField(tag);
      }
    }
    in.popLimit(outer);
  }

  private static Stream<String> memberNames(Schema.Message message) {
    return message.fields().stream()
        .flatMap(
            field ->
                field.shape() == Schema.Shape.INLINE
                    ? memberNames(Schema.message(field.type()))
                    : Stream.of(field.name()));
  }

  @SuppressWarnings("unchecked") // A member always has the shape of its field.
  private static List<@Nullable Object> listIn(Map<String, Object> object, String member) {
    return (List<@Nullable Object>) object.computeIfAbsent(member, absent -> new ArrayList<>(4));
  }

  @SuppressWarnings("unchecked") // A member always has the shape of its field.
  private static Map<String, Object> mapIn(Map<String, Object> object, String member) {
    return (Map<String, Object>) object.computeIfAbsent(member, absent -> new JsonObject<>());
  }
}
