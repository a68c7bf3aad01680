package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.feed.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which objects are related to which subscribed nodes. Confined to the feed's thread. */
final class Relatedness {
  /** A pod by name, on a node that it is or was on. */
  record PodAt(String node, String namespace, String name) {}

  /** An object, and how many pods on each node relate to it. */
  private static final class Item {
    final Map<Node, Integer> pods = new HashMap<>(2);
    Metadata state;

    Item(Metadata state) {
      this.state = state;
    }
  }

  private static final class Node {
    final List<Mailbox> subscribers = new ArrayList<>();
    final Map<PodAt, List<Item>> pods = new LinkedHashMap<>();
  }

  private final Map<String, Item> byUid = new HashMap<>();
  // It is concurrent because the listers' threads ask whether a node has subscribers.
  private final Map<String, Node> nodes = new ConcurrentHashMap<>();

  Set<String> nodes() {
    return nodes.keySet();
  }

  /** Returns whether the node is new, and so has yet to be given its pods. */
  boolean join(Mailbox subscriber) {
    Node node = nodes.computeIfAbsent(subscriber.node, name -> new Node());
    node.subscribers.add(subscriber);
    node.pods.values().stream()
        .flatMap(List::stream)
        .distinct()
        .forEach(item -> subscriber.offer(item.state, true));
    return node.subscribers.size() == 1;
  }

  void leave(Mailbox subscriber) {
    Node node = requireNonNull(nodes.get(subscriber.node));
    node.subscribers.remove(subscriber);
    if (node.subscribers.isEmpty()) {
      node.pods.values().forEach(items -> release(node, items));
      nodes.remove(subscriber.node);
    }
  }

  /**
   * Replaces what one pod relates to. The new objects are counted before the old are released, so
   * one that is in both is never reported as deleted.
   */
  void set(PodAt pod, List<Metadata> related) {
    Node node = nodes.get(pod.node);
    if (node != null) {
      List<Item> items = related.stream().map(state -> hold(node, state)).toList();
      release(
          node,
          requireNonNullElse(
              items.isEmpty() ? node.pods.remove(pod) : node.pods.put(pod, items), List.of()));
    }
  }

  private Item hold(Node node, Metadata state) {
    Item item = byUid.computeIfAbsent(state.ref().uid(), uid -> new Item(state));
    if (!item.state.equals(state)) {
      item.state = state;
      item.pods.keySet().forEach(holder -> offer(holder, item, true));
    }
    if (item.pods.merge(node, 1, Integer::sum) == 1) {
      offer(node, item, true);
    }
    return item;
  }

  private void release(Node node, List<Item> items) {
    for (Item item : items) {
      if (item.pods.computeIfPresent(node, (same, count) -> count == 1 ? null : count - 1)
          == null) {
        offer(node, item, false);
      }
      if (item.pods.isEmpty()) {
        byUid.remove(item.state.ref().uid());
      }
    }
  }

  private static void offer(Node node, Item item, boolean related) {
    node.subscribers.forEach(subscriber -> subscriber.offer(item.state, related));
  }
}
