package dev.plimsoll.formats.codec;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Ways to make an object in protobuf from its schema alone, valid or not. */
enum Specimen {
  /** Every field is there, and none is zero. */
  FULL,
  /** Every field is there, and every scalar is zero. */
  ZERO,
  /** Every message is there, but no scalar. */
  HOLLOW;

  String objectName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the object as the API server would store it. */
  byte[] stored(ResourceKind kind, String namespace) throws IOException {
    Schema.Message metadata = Schema.message("meta.v1.ObjectMeta");
    Map<String, UnknownFieldSet.Field> identity =
        Map.of(
            "name", text(objectName()), "namespace", text(namespace), "resourceVersion", text(""));
    Schema.Message type = Schema.of(kind).orElseThrow();
    ByteString object = message(type, Map.of("metadata", delimited(message(metadata, identity))));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Envelope(kind, Bytes.of(object.toByteArray())).toBytes().writeTo(out);
    return out.toByteArray();
  }

  private ByteString message(Schema.Message type, Map<String, UnknownFieldSet.Field> given) {
    UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();
    for (Schema.Field field : type.fields()) {
      if (given.containsKey(field.name())) {
        fields.addField(field.number(), given.get(field.name()));
      } else if (field.shape() == Schema.Shape.MAP && this != HOLLOW) {
        UnknownFieldSet entry =
            UnknownFieldSet.newBuilder().addField(1, text("key")).addField(2, value(field)).build();
        fields.addField(field.number(), delimited(entry.toByteString()));
      } else if (this != HOLLOW || (field.isMessage() && field.shape() != Schema.Shape.MAP)) {
        fields.addField(field.number(), value(field));
      }
    }
    return fields.build().toByteString();
  }

  private UnknownFieldSet.Field value(Schema.Field field) {
    boolean full = this == FULL;
    String document = full ? "{\"f:a\": {\"b\": [1, 2.5, true]}}" : "{}";
    return switch (field.type()) {
      case "string", "bytes" -> text(full ? field.name() + " é🙂" : "");
      case "bool" -> number(full ? 1 : 0);
      case "int32" -> number(full ? -field.number() : 0);
      case "int64" -> number(full ? 5_000_000_000L + field.number() : 0);
      case "resource.Quantity" -> nested(field, Map.of("string", text(full ? "1536Mi" : "0")));
      case "meta.v1.FieldsV1" -> nested(field, Map.of("Raw", text(document)));
      case "runtime.RawExtension" -> nested(field, Map.of("raw", text(document)));
      case "intstr.IntOrString" -> nested(field, Map.of("type", number(field.number() % 2)));
      case "meta.v1.MicroTime" -> nested(field, full ? Map.of("nanos", number(120_000)) : Map.of());
      default -> nested(field, Map.of());
    };
  }

  private UnknownFieldSet.Field nested(
      Schema.Field field, Map<String, UnknownFieldSet.Field> given) {
    return delimited(message(Schema.message(field.type()), given));
  }

  static UnknownFieldSet.Field text(String text) {
    return delimited(ByteString.copyFromUtf8(text));
  }

  static UnknownFieldSet.Field delimited(ByteString bytes) {
    return UnknownFieldSet.Field.newBuilder().addLengthDelimited(bytes).build();
  }

  static UnknownFieldSet.Field number(long number) {
    return UnknownFieldSet.Field.newBuilder().addVarint(number).build();
  }
}
