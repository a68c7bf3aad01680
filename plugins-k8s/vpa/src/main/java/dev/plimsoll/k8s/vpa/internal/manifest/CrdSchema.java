package dev.plimsoll.k8s.vpa.internal.manifest;

import static java.util.Comparator.comparing;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The schema of one version of a CRD, applied as the API server applies it under strict field
 * validation. Rules in CEL are not evaluated. Thread-safe.
 */
final class CrdSchema {
  /** The keywords that are taken over as they are. Nothing that refers to another document is. */
  private static final Set<String> CONSTRAINTS =
      Set.of(
          "type",
          "required",
          "enum",
          "pattern",
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "minLength",
          "maxLength",
          "minItems",
          "maxItems");

  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final Schema schema;

  /** The places that each field's name has in the schema, to say where a misplaced one belongs. */
  private final Map<String, Set<String>> places = new HashMap<>();

  /** Throws {@link MalformedException} if the API server would not take the schema either. */
  CrdSchema(Value openApi) {
    ObjectNode root = translate(openApi, "");
    // Every object may have these, and the status is not written by applying a manifest.
    List.of("apiVersion", "kind", "metadata", "status")
        .forEach(root.withObjectProperty("properties")::putObject);
    try {
      schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_4).getSchema(root);
      schema.initializeValidators();
    } catch (SchemaException | PatternSyntaxException e) {
      throw openApi.malformed("is not a valid schema");
    }
  }

  /** Turns a structural schema into JSON Schema, in which unknown fields have to be forbidden. */
  private ObjectNode translate(Value from, String path) {
    ObjectNode to = NODES.objectNode();
    from.members()
        .forEach(
            (keyword, value) -> {
              if (CONSTRAINTS.contains(keyword)) {
                to.set(keyword, tree(value));
              }
            });
    if (from.get("x-kubernetes-int-or-string").isTrue()) {
      to.putArray("type").add("integer").add("string");
    }
    from.get("properties")
        .members()
        .forEach(
            (name, property) -> {
              String place = path.isEmpty() ? name : path + "." + name;
              if (!place.startsWith("status")) {
                places
                    .computeIfAbsent(name.toLowerCase(Locale.ROOT), first -> new TreeSet<>())
                    .add(place);
              }
              to.withObjectProperty("properties").set(name, translate(property, place));
            });
    if (to.get("required") instanceof ArrayNode required) {
      required.removeIf(
          name -> from.get("properties").get(name.asString()).get("default").isPresent());
    }
    if (from.get("items").isPresent()) {
      to.set("items", translate(from.get("items"), path + "[]"));
    }
    Value others = from.get("additionalProperties");
    if (others.json().orElse(false) instanceof Map) {
      to.set("additionalProperties", translate(others, path + ".*"));
    } else if (from.get("type").text().equals("object")
        && !others.isTrue()
        && !from.get("x-kubernetes-preserve-unknown-fields").isTrue()) {
      to.put("additionalProperties", false);
    }
    return to;
  }

  /** Returns what is wrong with an object, given as its top-level fields. */
  List<Problem> problems(Value object) {
    return schema.validate(tree(object)).stream()
        .map(this::describe)
        .sorted(comparing(Problem::what))
        .toList();
  }

  private Problem describe(com.networknt.schema.Error error) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < error.getInstanceLocation().getNameCount(); i++) {
      Object step = error.getInstanceLocation().getElement(i);
      path.append(step instanceof Integer ? "[" + step + "]" : (i == 0 ? "" : ".") + step);
    }
    String member = (path.isEmpty() ? "" : path + ".") + error.getProperty();
    JsonNode found = error.getInstanceNode();
    return switch (error.getKeyword()) {
      case "additionalProperties" ->
          new Problem(
              member + " is an unknown field, which is refused or silently dropped",
              Optional.ofNullable(places.get(error.getProperty().toLowerCase(Locale.ROOT)))
                  .map(known -> "Write it as " + String.join(" or ", known) + ".")
                  .orElse("Correct its name, or remove it."));
      case "required" -> new Problem(member + " is required", "Add it.");
      case "type", "enum" ->
          found.isBoolean() && !found.booleanValue()
              ? new Problem(
                  path + " is false, which is how kubectl and Helm send an unquoted Off",
                  "Write \"Off\" in quotes.")
              : new Problem(
                  "%s is %s, but must be %s%s"
                      .formatted(
                          path,
                          found.isContainer() ? found.isArray() ? "a list" : "an object" : found,
                          error.getKeyword().equals("type") ? "of type " : "one of ",
                          error.getSchemaNode()),
                  found.isFloatingPointNumber()
                      ? "Put the number in quotes."
                      : "Correct that field.");
      case "pattern" ->
          new Problem(
              path + " is " + found + ", which is not in the form that the CRD asks for",
              "Correct that field.");
      default -> new Problem(path + " " + error.getMessage(), "Correct that field.");
    };
  }

  /** As on the way to the API server, nulls are dropped and 1.0 becomes 1. */
  private static JsonNode tree(Value value) {
    Object json = value.json().orElse(null);
    if (json instanceof Map) {
      ObjectNode object = NODES.objectNode();
      value.members().forEach((name, member) -> object.set(name, tree(member)));
      return object;
    } else if (json instanceof List) {
      ArrayNode array = NODES.arrayNode();
      value.elements().forEach(element -> array.add(tree(element)));
      return array;
    } else if (json instanceof Number) {
      BigDecimal number = new BigDecimal(json.toString()).stripTrailingZeros();
      return number.scale() <= 0
          ? NODES.numberNode(number.toBigInteger())
          : NODES.numberNode(number);
    } else if (json instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    }
    return json == null ? NODES.nullNode() : NODES.stringNode(json.toString());
  }
}
