package dev.plimsoll.k8s.internal.server;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.plimsoll.spi.lister.Projection;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  private record Field(String name, Shape shape, ProtoType type) {}

  private final List<@Nullable Field> byNumber = new ArrayList<>();
  private boolean complete;

  ProtoSchema one(int number, String name, ProtoType type) {
    return add(number, new Field(name, Shape.ONE, type));
  }

  ProtoSchema list(int number, String name, ProtoType type) {
    return add(number, new Field(name, Shape.LIST, type));
  }

  ProtoSchema map(int number, String name, ProtoType values) {
    return add(number, new Field(name, Shape.MAP, values));
  }

  /** Says that the message has no other fields, so that it may be asked for whole. */
  ProtoSchema complete() {
    complete = true;
    return this;
  }

  private ProtoSchema add(int number, Field field) {
    byNumber.addAll(Collections.nCopies(Math.max(0, number + 1 - byNumber.size()), null));
    byNumber.set(number, field);
    return this;
  }

  @Override
  public Projection known() {
    return complete
        ? Projection.ALL
        : byNumber.stream()
            .filter(Objects::nonNull)
            .map(field -> Projection.under(field.name, field.type.known()))
            .reduce(Projection.NONE, Projection::and);
  }

  @Override
  @SuppressWarnings("unchecked") // A name holds the shape that its field has.
  public Map<String, Object> read(CodedInputStream in, Projection wanted) throws IOException {
    Map<String, Object> object = new HashMap<>();
    int outer = in.pushLimit(in.readRawVarint32());
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int number = WireFormat.getTagFieldNumber(tag);
      Field field = number < byNumber.size() ? byNumber.get(number) : null;
      Projection part = field == null ? null : wanted.member(field.name);
      if (field == null || part == null) {
        in.skipField(tag);
      } else if (field.shape == Shape.MAP) {
        readEntry(
            in,
            field.type,
            (Map<String, Object>) object.computeIfAbsent(field.name, name -> new HashMap<>()));
      } else if (field.shape == Shape.LIST) {
        ((List<@Nullable Object>) object.computeIfAbsent(field.name, name -> new ArrayList<>()))
            .add(field.type.read(in, part));
      } else {
        Object value = field.type.read(in, part);
        if (value != null) {
          object.put(field.name, value);
        }
      }
    }
    // At the end of the stream a tag reads as 0 too, which must not pass for the message's end.
    if (in.getBytesUntilLimit() != 0) {
      throw new EOFException("the answer ends in the middle of an object");
    }
    in.popLimit(outer);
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
        value = values.read(in, Projection.ALL);
      }
    }
    in.popLimit(outer);
    into.put(key, requireNonNullElse(value, ""));
  }
}
