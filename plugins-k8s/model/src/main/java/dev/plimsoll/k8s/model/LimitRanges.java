package dev.plimsoll.k8s.model;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.ResourceList;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The LimitRanges of one namespace, as VPA merges them and as the API server enforces them. */
public record LimitRanges(List<Item> items) {
  public static final ResourceKind KIND = ResourceKind.of("", "LimitRange");
  public static final Projection FIELDS = Projection.of("spec.limits");
  public static final String CONTAINER = "Container";
  public static final String POD = "Pod";

  /** One entry of one LimitRange. */
  public record Item(
      String source,
      String type,
      Map<String, Quantity> min,
      Map<String, Quantity> max,
      Map<String, Quantity> ratio,
      Requirements defaults) {}

  /** One that is malformed is left out. */
  public static LimitRanges of(List<KubeObject> ranges) {
    List<Item> items = new ArrayList<>();
    for (KubeObject range : ranges) {
      try {
        items.addAll(itemsOf(range));
      } catch (MalformedException e) {
        // Whoever checks the ranges themselves reports it.
      }
    }
    return new LimitRanges(items);
  }

  /** Fills in the defaults that the server gives a container's entry, which a manifest lacks. */
  public static List<Item> itemsOf(KubeObject range) {
    return range.field("spec.limits").elements().stream()
        .map(
            item -> {
              String type = item.get("type").text();
              Map<String, Quantity> min = ResourceLists.readStored(item.get("min"));
              Map<String, Quantity> max = ResourceLists.readStored(item.get("max"));
              Map<String, Quantity> limits =
                  new HashMap<>(ResourceLists.readStored(item.get("default")));
              Map<String, Quantity> requests =
                  new HashMap<>(ResourceLists.readStored(item.get("defaultRequest")));
              if (type.equals(CONTAINER)) {
                max.forEach(limits::putIfAbsent);
                limits.forEach(requests::putIfAbsent);
                min.forEach(requests::putIfAbsent);
              }
              return new Item(
                  range.ref().toString(),
                  type,
                  min,
                  max,
                  ResourceLists.readStored(item.get("maxLimitRequestRatio")),
                  new Requirements(requests, limits));
            })
        .toList();
  }

  /** Returns VPA's view of a type: the highest minimum, the lowest maximum and the last default. */
  public Optional<Item> merged(String type) {
    if (items.isEmpty()) {
      return Optional.empty();
    }
    return items.stream()
        .filter(
            item ->
                item.type.equals(type)
                    && !(item.min.isEmpty()
                        && item.max.isEmpty()
                        && item.defaults.limits().isEmpty()))
        .reduce(
            (a, b) ->
                new Item(
                    b.source,
                    type,
                    ResourceLists.max(a.min, b.min),
                    ResourceList.of(a.max).mergedWith(b.max, Quantity::min),
                    Map.of(),
                    b.defaults.limits().isEmpty() ? a.defaults : b.defaults));
  }

  /** Returns only the maximums and the defaults: what refuses a pod also refuses any larger one. */
  public LimitRanges ceilings() {
    return new LimitRanges(
        items.stream()
            .map(
                item ->
                    new Item(item.source, item.type, Map.of(), item.max, Map.of(), item.defaults))
            .toList());
  }

  /** The server fills in what a container lacks on a resize, as it does on creation. */
  public PodShape withDefaults(PodShape pod) {
    if (items.isEmpty()) {
      return pod;
    }
    Requirements defaults =
        items.stream()
            .filter(item -> item.type.equals(CONTAINER))
            .map(Item::defaults)
            .reduce(Requirements.NONE, (first, next) -> next.overlaidWith(first));
    return pod.map(
        c ->
            new PodShape.Container(
                c.name(), defaults.overlaidWith(c.spec()), c.current(), c.sidecar()));
  }

  /** Returns each rule that a pod breaks, in a sentence about a pod of this name. */
  public List<String> violations(String pod, PodShape shape) {
    List<String> reasons = new ArrayList<>();
    for (Item item : items) {
      if (item.type.equals(CONTAINER)) {
        shape
            .allContainers()
            .forEach(
                container ->
                    check(
                        item,
                        container.spec(),
                        "container " + container.name() + " of " + pod,
                        reasons));
      } else if (item.type.equals(POD)) {
        check(
            item,
            new Requirements(shape.total(Requirements::requests), shape.total(Requirements::limits))
                .overlaidWith(shape.podLevel()),
            pod,
            reasons);
      }
    }
    return reasons;
  }

  private static void check(Item item, Requirements given, String whose, List<String> reasons) {
    BiConsumer<String, String> breach =
        (resource, rule) ->
            reasons.add(
                "%s would have a %s request of %s and a limit of %s, but %s has %s"
                    .formatted(
                        whose,
                        resource,
                        spell(given.requests(), resource),
                        spell(given.limits(), resource),
                        item.source,
                        rule));
    item.min.forEach(
        (resource, min) -> {
          if (!given.requests().containsKey(resource)
              || amounts(given, resource).anyMatch(amount -> amount.compareTo(min) < 0)) {
            breach.accept(resource, "a minimum of " + min);
          }
        });
    item.max.forEach(
        (resource, max) -> {
          if (!given.limits().containsKey(resource)
              || amounts(given, resource).anyMatch(amount -> amount.compareTo(max) > 0)) {
            breach.accept(resource, "a maximum of " + max);
          }
        });
    item.ratio.forEach(
        (resource, ratio) -> {
          Quantity limit = amount(given.limits(), resource);
          if (limit.signum() == 0
              || limit
                      .amount()
                      .compareTo(
                          ratio.amount().multiply(amount(given.requests(), resource).amount()))
                  > 0) {
            breach.accept(resource, "a maxLimitRequestRatio of " + ratio);
          }
        });
  }

  private static Stream<Quantity> amounts(Requirements given, String resource) {
    return Stream.of(given.requests(), given.limits())
        .flatMap(side -> Stream.ofNullable(side.get(resource)));
  }

  private static String spell(Map<String, Quantity> side, String resource) {
    return Objects.toString(side.get(resource), "none");
  }
}
