package dev.plimsoll.k8s.vpa.internal.katalyst;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.io.JsonStringEncoder;

/** The annotations through which Katalyst resizes a pod, byte for byte as Go writes them. */
record ResizeAnnotations(Map<String, Requirements> resources, List<String> restarting)
    implements Katalyst.Resize {
  static final String RESOURCES = "pod.kubernetes.io/resizeResources";

  /** Each layer replaces a container's whole entry, and entries for containers long gone stay. */
  static ResizeAnnotations of(Kvpa vpa, KubeObject pod, PodShape shape) {
    Map<String, Requirements> resources = present(pod);
    List<String> names =
        shape.containers().stream().map(PodShape.Container::name).sorted().toList();
    for (Map<String, Katalyst.ContainerResources> layer :
        List.of(vpa.containers(), vpa.pods().getOrDefault(pod.name(), Map.of()))) {
      names.forEach(
          name ->
              Optional.ofNullable(layer.get(name))
                  .ifPresent(entry -> resources.put(name, entry.toRequirements())));
    }
    return new ResizeAnnotations(
        resources,
        names.stream()
            .filter(
                name ->
                    Optional.ofNullable(vpa.policies().get(name))
                        .filter(Katalyst.Policy::restartsOnResize)
                        .isPresent())
            .toList());
  }

  /** Reads the annotation that the pod has now. */
  static Map<String, Requirements> present(KubeObject pod) {
    Map<String, Requirements> resources = new TreeMap<>();
    try (JsonParser parser =
        JsonTrees.parser(
            new ByteArrayInputStream(pod.annotation(RESOURCES).orElse("").getBytes(UTF_8)))) {
      Value entries =
          Value.of(parser.nextToken() == null ? null : JsonTrees.read(parser, Projection.ALL));
      if (parser.nextToken() != null) {
        throw entries.malformed("has more after its end");
      }
      entries
          .members()
          .forEach(
              (name, entry) ->
                  resources.put(
                      name,
                      new Requirements(
                          ResourceLists.read(entry.get("requests")),
                          ResourceLists.read(entry.get("limits")))));
      return resources;
    } catch (JacksonException | MalformedException e) {
      throw new MalformedException(
          "annotation "
              + RESOURCES
              + (e instanceof JacksonException ? " is not JSON" : ": " + e.getMessage()));
    }
  }

  @Override
  public String resourcesAnnotation() {
    return object(
        resources,
        entry -> {
          Map<String, Map<String, Quantity>> sides =
              new TreeMap<>(Map.of("limits", entry.limits(), "requests", entry.requests()));
          sides.values().removeIf(Map::isEmpty);
          return object(sides, side -> object(side, amount -> quote(amount.toString())));
        });
  }

  @Override
  public String policyAnnotation() {
    return restarting.stream()
        .map(name -> quote(name) + ":\"Restart\"")
        .collect(joining(",", "{", "}"));
  }

  private static <T> String object(Map<String, T> members, Function<T, String> write) {
    return members.entrySet().stream()
        .map(member -> quote(member.getKey()) + ":" + write.apply(member.getValue()))
        .collect(joining(",", "{", "}"));
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
