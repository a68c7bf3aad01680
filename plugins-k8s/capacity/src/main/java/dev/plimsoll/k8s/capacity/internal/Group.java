package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElseGet;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.NodeRow;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The sums over some nodes, or over some pods. It is filled by one thread, and only read once it is
 * in a result.
 */
final class Group {
  static final String CPU = "cpu";
  static final String MEMORY = "memory";
  private static final List<String> ALWAYS = List.of(CPU, MEMORY, "ephemeral-storage", "storage");

  /** What is unrequested on one node, which is the most that one more pod there could request. */
  record Room(String node, Map<String, Quantity> amounts) {
    Quantity of(String resource) {
      return amounts.getOrDefault(resource, Quantity.ZERO);
    }
  }

  /** The sums of one resource. */
  private static final class Sums {
    Optional<Quantity> allocatable = Optional.empty();
    Quantity unrequested = Quantity.ZERO;
    Quantity requests = Quantity.ZERO;
    Quantity limits = Quantity.ZERO;
    Quantity used = Quantity.ZERO;
    Quantity proposed = Quantity.ZERO;
    int podsWithUsage;
    boolean partlyUsed;
    Optional<Room> largest = Optional.empty();
  }

  private final Optional<String> name;
  private final boolean ofNodes;
  private final Map<String, Sums> sums = new HashMap<>();
  private final Set<String> selectors = new HashSet<>(1);
  private int nodes;
  private int usableNodes;
  private int podCount;
  private long podCapacity;
  private long freePodSlots;
  private boolean slotsKnown = true;
  private int podsWithoutUsage;

  Group(Optional<String> name, boolean ofNodes) {
    this.name = name;
    this.ofNodes = ofNodes;
  }

  /** Adds a node. Its pods count whether or not it is usable, and its room only if it is. */
  void add(NodeRow node) {
    nodes++;
    podCount += node.podCount();
    podsWithoutUsage += node.podsWithoutUsage();
    node.resources()
        .forEach(
            (resource, amounts) -> {
              Sums sum = sumsOf(resource);
              sum.requests = sum.requests.plus(amounts.requests());
              sum.limits = sum.limits.plus(amounts.limits());
              sum.used = sum.used.plus(amounts.used().orElse(Quantity.ZERO));
              sum.podsWithUsage += amounts.used().isPresent() ? node.podCount() : 0;
              sum.partlyUsed |= node.partlyUsed().contains(resource);
              if (amounts.allocatable().isPresent()) {
                Quantity counted = node.isUsable() ? amounts.allocatable().get() : Quantity.ZERO;
                sum.allocatable = Optional.of(sum.allocatable.orElse(Quantity.ZERO).plus(counted));
              }
            });
    if (node.isUsable()) {
      usableNodes++;
      slotsKnown &= node.podCapacity().isPresent();
      podCapacity += node.podCapacity().orElse(0);
      freePodSlots += Math.max(0, node.podCapacity().orElse(0) - node.podCount());
      addRoom(node);
    }
  }

  /** Notes the label that put one of its nodes in it. */
  void selectedBy(String selector) {
    selectors.add(selector);
  }

  /** Returns the selector of its nodes, unless they have its name under different labels. */
  Optional<String> selector() {
    return selectors.stream().findAny().filter(any -> selectors.size() == 1);
  }

  private void addRoom(NodeRow node) {
    Map<String, Quantity> left = new HashMap<>();
    node.resources()
        .forEach(
            (resource, amounts) ->
                amounts.unrequested().ifPresent(some -> left.put(resource, some)));
    Room room = new Room(node.name(), left);
    boolean hasSlot = node.podCount() < node.podCapacity().orElse(Long.MAX_VALUE);
    left.forEach(
        (resource, amount) -> {
          Sums sum = sumsOf(resource);
          sum.unrequested = sum.unrequested.plus(amount);
          Comparator<Room> size =
              comparing((Room one) -> one.of(resource))
                  .thenComparing(one -> one.of(resource.equals(MEMORY) ? CPU : MEMORY));
          if (hasSlot && sum.largest.map(best -> size.compare(room, best) > 0).orElse(true)) {
            sum.largest = Optional.of(room);
          }
        });
  }

  void add(NodeSummary.Pod pod) {
    podCount++;
    podsWithoutUsage += pod.used().isEmpty() ? 1 : 0;
    addEach(pod.requests(), (sum, amount) -> sum.requests = sum.requests.plus(amount));
    addEach(pod.limits(), (sum, amount) -> sum.limits = sum.limits.plus(amount));
    addEach(
        pod.used(),
        (sum, amount) -> {
          sum.used = sum.used.plus(amount);
          sum.podsWithUsage++;
        });
  }

  /** Adds what one of its pods would request. */
  void propose(Map<String, Quantity> requests) {
    addEach(requests, (sum, amount) -> sum.proposed = sum.proposed.plus(amount));
  }

  private void addEach(Map<String, Quantity> amounts, BiConsumer<Sums, Quantity> add) {
    amounts.forEach((resource, amount) -> add.accept(sumsOf(resource), amount));
  }

  private Sums sumsOf(String resource) {
    return sums.computeIfAbsent(resource, first -> new Sums());
  }

  private Sums read(String resource) {
    return requireNonNullElseGet(sums.get(resource), Sums::new);
  }

  /** Returns its name, or nothing for those that lack the label. */
  Optional<String> name() {
    return name;
  }

  Optional<Integer> nodes() {
    return Optional.of(nodes).filter(any -> ofNodes);
  }

  Optional<Integer> usableNodes() {
    return Optional.of(usableNodes).filter(any -> ofNodes);
  }

  int podCount() {
    return podCount;
  }

  /** Returns how many pods its usable nodes allow, if they all say. */
  Optional<Long> podCapacity() {
    return Optional.of(podCapacity).filter(any -> ofNodes && slotsKnown);
  }

  Optional<Long> freePodSlots() {
    return podCapacity().map(any -> freePodSlots);
  }

  int podsWithoutUsage() {
    return podsWithoutUsage;
  }

  /** Returns the four usual resources, and then its others and these, by name. */
  List<String> resourcesAnd(Set<String> more) {
    Stream<String> others = Stream.concat(sums.keySet().stream(), more.stream()).sorted();
    return Stream.concat(ALWAYS.stream(), others).distinct().toList();
  }

  Optional<Quantity> allocatable(String resource) {
    return read(resource).allocatable;
  }

  Optional<Quantity> unrequested(String resource) {
    return allocatable(resource).map(any -> read(resource).unrequested);
  }

  Quantity requests(String resource) {
    return read(resource).requests;
  }

  Quantity limits(String resource) {
    return read(resource).limits;
  }

  Quantity proposedRequests(String resource) {
    return read(resource).proposed;
  }

  /** Returns the sum over pods whose usage is known: 0 with no pods, nothing if no pod's is. */
  Optional<Quantity> used(String resource) {
    Sums sum = read(resource);
    return Optional.of(sum.used).filter(any -> podCount == 0 || sum.podsWithUsage > 0);
  }

  boolean isUsedPartial(String resource) {
    Sums sum = read(resource);
    return sum.partlyUsed || (sum.podsWithUsage > 0 && sum.podsWithUsage < podCount);
  }

  /** Returns the usable node that has the most of a resource left, and a free slot for a pod. */
  Optional<Room> largestRoom(String resource) {
    return read(resource).largest;
  }
}
