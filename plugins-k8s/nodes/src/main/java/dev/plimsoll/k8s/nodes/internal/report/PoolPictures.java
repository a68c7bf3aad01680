package dev.plimsoll.k8s.nodes.internal.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.toolkit.Names;
import dev.plimsoll.toolkit.paging.FieldPath;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the nodes report as the page draws it: each pool's nodes, from the fullest to the
 * emptiest.
 */
public final class PoolPictures {
  private static final double FULL = 0.9;
  private static final double IDLE = 0.2;
  private static final int MOST_DRAWN = 60;

  private enum State {
    FULL,
    IDLE,
    USUAL,
    UNUSABLE
  }

  /**
   * One node's column.
   *
   * @param fullest the largest share that is requested of any of its resources, or of its pod slots
   */
  private record Tank(
      String name, String pool, boolean usable, double cpu, double memory, double fullest) {
    static Tank of(Object node) {
      Object resources = FieldPath.member(node, "resources");
      Stream<String> names =
          resources instanceof Fields all ? all.asMap().keySet().stream() : Stream.empty();
      return new Tank(
          String.valueOf(FieldPath.member(node, "name")),
          FieldPath.member(node, "pool") instanceof String pool ? pool : "",
          !Boolean.FALSE.equals(FieldPath.member(node, "ready"))
              && Boolean.TRUE.equals(FieldPath.member(node, "schedulable")),
          requested(resources, "cpu"),
          requested(resources, "memory"),
          names
              .mapToDouble(name -> requested(resources, name))
              .reduce(share(node, "podCount", "podCapacity"), Math::max));
    }

    State state() {
      if (!usable) {
        return State.UNUSABLE;
      }
      return fullest >= FULL ? State.FULL : fullest < IDLE ? State.IDLE : State.USUAL;
    }

    Fields toJson() {
      return new Fields()
          .put("name", name)
          .put("state", state())
          .put("cpu", cpu)
          .put("memory", memory)
          .put("fullest", fullest);
    }
  }

  private PoolPictures() {}

  public static Fields of(Result report) {
    List<?> nodes = report.fields().asMap().get("nodes") instanceof List<?> all ? all : List.of();
    List<Tank> tanks =
        nodes.stream()
            .map(Tank::of)
            .sorted(
                comparing((Tank tank) -> !tank.usable)
                    .thenComparing(comparingDouble(Tank::fullest).reversed()))
            .toList();
    Map<String, List<Tank>> pools =
        tanks.stream().collect(groupingBy(Tank::pool, TreeMap::new, toList()));
    return new Fields()
        .put("total", counts(tanks))
        .put("pools", pools.values().stream().map(PoolPictures::picture).toList());
  }

  /** Of a large pool it draws nodes at even steps, so that the outline is that of them all. */
  private static Fields picture(List<Tank> tanks) {
    int drawn = Math.min(tanks.size(), MOST_DRAWN);
    return counts(tanks)
        .put("name", Fields.unlessEmpty(tanks.get(0).pool))
        .put(
            "drawn",
            IntStream.range(0, drawn)
                .mapToObj(i -> tanks.get(i * (tanks.size() - 1) / Math.max(1, drawn - 1)).toJson())
                .toList());
  }

  private static Fields counts(List<Tank> tanks) {
    Fields counts = new Fields().put("nodes", tanks.size());
    for (State state : State.values()) {
      counts.put(Names.of(state), tanks.stream().filter(tank -> tank.state() == state).count());
    }
    return counts;
  }

  private static double requested(@Nullable Object resources, String name) {
    return share(FieldPath.member(resources, name), "requests", "allocatable");
  }

  /** What a node does not offer at all says nothing of how full it is. */
  private static double share(@Nullable Object figures, String part, String whole) {
    return FieldPath.member(figures, part) instanceof Number some
            && FieldPath.member(figures, whole) instanceof Number room
            && room.doubleValue() > 0
        ? some.doubleValue() / room.doubleValue()
        : 0;
  }
}
