package dev.plimsoll.benchmarks.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes a pod's JSON as the event that a watch in protobuf sends for it, by the table of messages
 * that the decoder is built from. As the API server does, it writes strings that are empty too.
 */
public final class ProtobufWriter {
  private static final byte[] MAGIC = {'k', '8', 's', 0};

  /** Each field is its number, its name, its shape and its type. */
  private final Map<String, List<String[]>> messages = new HashMap<>();

  public ProtobufWriter() {
    try {
      for (String line :
          Resources.readLines(
              Resources.getResource("dev/plimsoll/formats/codec/schema.txt"), ISO_8859_1)) {
        List<String> words = List.of(line.split(" "));
        messages.put(words.get(0), words.stream().skip(1).map(field -> field.split(",")).toList());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public byte[] modifiedPod(byte[] json) {
    ByteString type = text(1, "v1").concat(text(2, "Pod"));
    ByteString pod = message("core.v1.Pod", JsonMapper.shared().readTree(json));
    ByteString envelope =
        ByteString.copyFrom(MAGIC).concat(delimited(1, type)).concat(delimited(2, pod));
    return text(1, "MODIFIED").concat(delimited(2, delimited(1, envelope))).toByteArray();
  }

  private ByteString message(String type, JsonNode json) {
    ByteString fields = ByteString.EMPTY;
    for (String[] field : requireNonNull(messages.get(type), type)) {
      int number = Integer.parseInt(field[0]);
      JsonNode member = json.path(field[1]);
      fields =
          fields.concat(
              switch (field[2]) {
                case "INLINE" -> delimited(number, message(field[3], json));
                case "LIST" ->
                    ByteString.copyFrom(
                        member.valueStream().map(one -> value(number, field[3], one)).toList());
                case "MAP" ->
                    ByteString.copyFrom(
                        member
                            .propertyStream()
                            .map(
                                one ->
                                    delimited(
                                        number,
                                        text(1, one.getKey())
                                            .concat(value(2, field[3], one.getValue()))))
                            .toList());
                default ->
                    member.isMissingNode()
                            && !(field[2].equals("UNLESS_ZERO") && field[3].equals("string"))
                        ? ByteString.EMPTY
                        : value(number, field[3], member);
              });
    }
    return fields;
  }

  private ByteString value(int number, String type, JsonNode json) {
    return switch (type) {
      case "string" -> text(number, json.asString(""));
      case "bool" -> varint(number, json.asBoolean() ? 1 : 0);
      case "int32", "int64" -> varint(number, json.asLong());
      case "resource.Quantity" -> delimited(number, text(1, json.asString()));
      case "meta.v1.Time" ->
          delimited(number, varint(1, Instant.parse(json.asString()).getEpochSecond()));
      case "intstr.IntOrString" -> delimited(number, varint(1, 0).concat(varint(2, json.asLong())));
      default -> delimited(number, message(type, json));
    };
  }

  private static ByteString text(int number, String text) {
    return delimited(number, ByteString.copyFromUtf8(text));
  }

  private static ByteString delimited(int number, ByteString content) {
    return field(number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(content));
  }

  private static ByteString varint(int number, long value) {
    return field(number, UnknownFieldSet.Field.newBuilder().addVarint(value));
  }

  private static ByteString field(int number, UnknownFieldSet.Field.Builder content) {
    return content.build().toByteString(number);
  }
}
