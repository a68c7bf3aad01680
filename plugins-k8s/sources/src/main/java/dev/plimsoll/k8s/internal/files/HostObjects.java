package dev.plimsoll.k8s.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** Reads an object that a host has in hand, with the defaults that a manifest would get. */
public final class HostObjects {
  private static final class Fabric8 {
    static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();
  }

  private HostObjects() {}

  public static GivenObject read(@Nullable Object given) {
    Object source = given instanceof String text ? text.getBytes(UTF_8) : given;
    return GivenObject.readBy(
        () ->
            source == null
                ? null
                : withDefaults(source instanceof byte[] json ? parse(json) : convert(source)));
  }

  /** A parser's own message quotes what it read, which could be a Secret's. */
  private static @Nullable Object parse(byte[] json) {
    try (JsonParser parser = JsonTrees.parser(new ByteArrayInputStream(json))) {
      Object tree = parser.nextToken() == null ? null : JsonTrees.read(parser, Projection.ALL);
      if (parser.nextToken() != null) {
        throw new MalformedException("it is more than one JSON value");
      }
      return tree;
    } catch (JacksonException e) {
      throw new MalformedException(
          "it is not valid JSON"
              + (e.getLocation() == null ? "" : ", at byte " + e.getLocation().getByteOffset()));
    }
  }

  private static @Nullable Object convert(Object model) {
    try {
      return Fabric8.SERIALIZATION.convertValue(model, Map.class);
    } catch (RuntimeException e) {
      throw new MalformedException(
          "it is a " + model.getClass().getName() + " that cannot be written as a JSON object");
    }
  }

  private static @Nullable Object withDefaults(@Nullable Object tree) {
    Map<String, @Nullable Object> object = Defaults.members(tree);
    if (object.get("apiVersion") instanceof String apiVersion
        && object.get("kind") instanceof String name) {
      ResourceKind kind = ResourceKind.parse(apiVersion, name).anyVersion();
      Defaults.apply(kind, object);
      Defaults.applyReplicas(kind, object);
    }
    return tree;
  }
}
