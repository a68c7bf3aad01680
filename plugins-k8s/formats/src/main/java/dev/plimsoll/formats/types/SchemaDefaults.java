package dev.plimsoll.formats.types;

import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills in a custom resource from the defaults in its schema, as the API server does whenever it
 * reads one. Only the branches of the schema that lead to a default are kept. Immutable.
 */
public final class SchemaDefaults {
  /** Changes nothing. */
  public static final SchemaDefaults NONE = new SchemaDefaults(Value.of(null));

  private final @Nullable Object fallback;
  private final boolean nullable;
  private final Set<String> declared;
  private final Map<String, SchemaDefaults> properties = new HashMap<>();
  private final Optional<SchemaDefaults> additionalProperties;
  private final Optional<SchemaDefaults> items;

  /** Takes an OpenAPI schema. */
  public SchemaDefaults(Value schema) {
    fallback = schema.get("default").json().orElse(null);
    nullable = schema.get("nullable").isTrue();
    Map<String, Value> members = schema.get("properties").members();
    declared = Set.copyOf(members.keySet());
    members.forEach((name, member) -> ifAny(member).ifPresent(its -> properties.put(name, its)));
    additionalProperties = ifAny(schema.get("additionalProperties"));
    items = ifAny(schema.get("items"));
  }

  private static Optional<SchemaDefaults> ifAny(Value schema) {
    return schema.json().orElse(null) instanceof Map
        ? Optional.of(new SchemaDefaults(schema)).filter(SchemaDefaults::hasAny)
        : Optional.empty();
  }

  private boolean hasAny() {
    return fallback != null
        || !properties.isEmpty()
        || additionalProperties.isPresent()
        || items.isPresent();
  }

  /** Changes a tree of mutable maps and lists in place. */
  public void apply(@Nullable Object json) {
    if (json instanceof List<?> array) {
      items.ifPresent(schema -> array.forEach(schema::apply));
    } else if (json instanceof Map) {
      Map<String, @Nullable Object> object = Trees.members(json);
      properties.forEach((name, schema) -> schema.applyToMember(object, name));
      additionalProperties.ifPresent(
          schema ->
              object.keySet().stream()
                  .filter(name -> !declared.contains(name))
                  .forEach(name -> schema.applyToMember(object, name)));
    }
  }

  private void applyToMember(Map<String, @Nullable Object> object, String name) {
    if (fallback != null && object.get(name) == null && !(nullable && object.containsKey(name))) {
      object.put(name, mutableCopy(fallback));
    }
    apply(object.get(name));
  }

  private static @Nullable Object mutableCopy(@Nullable Object json) {
    if (json instanceof Map) {
      Map<String, @Nullable Object> copy = new HashMap<>(Trees.members(json));
      copy.replaceAll((name, member) -> mutableCopy(member));
      return copy;
    }
    if (json instanceof List<?> array) {
      List<@Nullable Object> copy = new ArrayList<>(array);
      copy.replaceAll(SchemaDefaults::mutableCopy);
      return copy;
    }
    return json;
  }
}
