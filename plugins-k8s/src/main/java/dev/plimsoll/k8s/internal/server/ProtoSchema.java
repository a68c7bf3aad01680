package dev.plimsoll.k8s.internal.server;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.plimsoll.spi.lister.Projection;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few fields of a Kubernetes protobuf message that Plimsoll knows, and how to read each as the
 * value that the server's JSON would have. A new one needs only its number, from generated.proto.
 */
final class ProtoSchema implements ProtoType {
  private enum Shape {
    ONE,
    LIST,
    MAP
  }

  private record Field(int number, String name, Shape shape, ProtoType type) {}

  private @Nullable Field[] byNumber = {};
  private boolean complete;

  ProtoSchema one(int number, String name, ProtoType type) {
    return add(new Field(number, name, Shape.ONE, type));
  }

  ProtoSchema list(int number, String name, ProtoType type) {
    return add(new Field(number, name, Shape.LIST, type));
  }

  ProtoSchema map(int number, String name, ProtoType values) {
    return add(new Field(number, name, Shape.MAP, values));
  }

  /** Says that the message has no other fields, so that it may be asked for whole. */
  ProtoSchema complete() {
    complete = true;
    return this;
  }

  private ProtoSchema add(Field field) {
    byNumber = Arrays.copyOf(byNumber, Math.max(byNumber.length, field.number + 1));
    byNumber[field.number] = field;
    return this;
  }

  private Stream<Field> fields() {
    return Arrays.stream(byNumber).filter(Objects::nonNull);
  }

  @Override
  public Stream<String> paths() {
    return complete ? Stream.empty() : fields().flatMap(ProtoSchema::pathsOf);
  }

  private static Stream<String> pathsOf(Field field) {
    List<String> parts = field.type.paths().map(part -> field.name + "." + part).toList();
    return parts.isEmpty() ? Stream.of(field.name) : parts.stream();
  }

  @Override
  public ProtoType narrowedTo(Projection wanted) {
    ProtoSchema narrowed = new ProtoSchema();
    for (Field field : fields().toList()) {
      Projection part = wanted.member(field.name);
      if (part != null) {
        narrowed.add(new Field(field.number, field.name, field.shape, field.type.narrowedTo(part)));
      }
    }
    return narrowed;
  }

  @Override
  @SuppressWarnings("unchecked") // A name holds the shape that its field has.
  public Map<String, Object> read(CodedInputStream in) throws IOException {
    Map<String, Object> object = new HashMap<>(8);
    int outer = in.pushLimit(in.readRawVarint32());
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int number = WireFormat.getTagFieldNumber(tag);
      Field field = number < byNumber.length ? byNumber[number] : null;
      if (field == null) {
        in.skipField(tag);
      } else if (field.shape == Shape.MAP) {
        readEntry(
            in,
            field.type,
            (Map<String, Object>) object.computeIfAbsent(field.name, name -> new HashMap<>(8)));
      } else if (field.shape == Shape.LIST) {
        ((List<@Nullable Object>) object.computeIfAbsent(field.name, name -> new ArrayList<>()))
            .add(field.type.read(in));
      } else {
        Object value = field.type.read(in);
        if (value != null) {
          object.put(field.name, value);
        }
      }
    }
    leave(in, outer);
    return object;
  }

  private static void readEntry(CodedInputStream in, ProtoType values, Map<String, Object> into)
      throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    String key = "";
    Object value = null;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (WireFormat.getTagFieldNumber(tag) == 1) {
        key = in.readString();
      } else {
        value = values.read(in);
      }
    }
    leave(in, outer);
    into.put(key, requireNonNullElse(value, ""));
  }

  /** Returns a message that JSON shows as its first field alone. */
  static ProtoType unwrapping(ProtoType first) {
    return in -> {
      int outer = in.pushLimit(in.readRawVarint32());
      Object value = null;
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == 1) {
          value = first.read(in);
        } else {
          in.skipField(tag);
        }
      }
      leave(in, outer);
      return value;
    };
  }

  /** At the end of the stream a tag reads as 0 too, which must not pass for the message's end. */
  private static void leave(CodedInputStream in, int outerLimit) throws EOFException {
    if (in.getBytesUntilLimit() != 0) {
      throw new EOFException("the answer ends in the middle of an object");
    }
    in.popLimit(outerLimit);
  }
}
