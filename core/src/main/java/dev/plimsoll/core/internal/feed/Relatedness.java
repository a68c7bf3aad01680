package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.spi.feed.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which objects are related to which subscribed nodes. Confined to the feed's thread. */
final class Relatedness {
  private static final class Node {
    final String name;
    final List<Mailbox> subscribers = new ArrayList<>(1);
    final Map<PodAt, List<RelatedObject<Node>>> pods = new HashMap<>();

    Node(String name) {
      this.name = name;
    }

    void offer(RelatedObject<Node> object, @Nullable Metadata before, @Nullable Metadata after) {
      subscribers.forEach(subscriber -> subscriber.offer(object, before, after));
    }
  }

  /** Each is its own key, which spares a string for its UID. */
  private final Map<RelatedObject<Node>, RelatedObject<Node>> objects = new HashMap<>();

  /** Replicas refer to the same objects. */
  private final Interner<Map<String, List<String>>> references = Interners.newWeakInterner();

  // It is concurrent because the listers' threads ask whether a node has subscribers.
  private final Map<String, Node> nodes = new ConcurrentHashMap<>();

  Set<String> nodes() {
    return nodes.keySet();
  }

  /** Returns whether the node is new, and so has yet to be given its pods. */
  boolean join(Mailbox subscriber) {
    Node node = nodes.computeIfAbsent(subscriber.node, Node::new);
    node.subscribers.add(subscriber);
    node.pods.values().stream()
        .flatMap(List::stream)
        .distinct()
        .forEach(object -> subscriber.offer(object, null, object.state));
    return node.subscribers.size() == 1;
  }

  void leave(Mailbox subscriber) {
    Node node = requireNonNull(nodes.get(subscriber.node));
    node.subscribers.remove(subscriber);
    if (node.subscribers.isEmpty()) {
      node.pods.values().forEach(held -> release(node, held));
      nodes.remove(subscriber.node);
    }
  }

  /**
   * Replaces what one pod relates to. The new objects are counted before the old are released, so
   * one that is in both is never reported as deleted.
   */
  void set(PodAt at, List<Metadata> related) {
    Node node = nodes.get(at.node());
    if (node != null) {
      // The key is replaced too, or it would keep an old state of the pod alive.
      List<RelatedObject<Node>> old = requireNonNullElse(node.pods.remove(at), List.of());
      if (!related.isEmpty()) {
        node.pods.put(
            new PodAt(node.name, at.pod()),
            related.stream().map(state -> hold(node, state)).toList());
      }
      release(node, old);
    }
  }

  private RelatedObject<Node> hold(Node node, Metadata state) {
    RelatedObject<Node> object =
        objects.computeIfAbsent(new RelatedObject<>(state), fresh -> fresh);
    Metadata before = object.state;
    boolean changed = !before.equals(state);
    // An equal pod may have come from a newer object, and the older would be kept for nothing. What
    // several nodes hold stays the one instance that they share.
    if (changed || object.nodes() == 0 || state.ref().kind().equals("Pod")) {
      object.state =
          state.references().isEmpty()
              ? state
              : state.withReferences(references.intern(state.references()));
    }
    if (changed) {
      object.forEachNode(holder -> holder.offer(object, before, object.state));
    }
    if (object.count(node, 1) == 1) {
      node.offer(object, null, object.state);
    }
    return object;
  }

  private void release(Node node, List<RelatedObject<Node>> held) {
    for (RelatedObject<Node> object : held) {
      if (object.count(node, -1) == 0) {
        node.offer(object, object.state, null);
      }
      if (object.nodes() == 0) {
        objects.remove(object);
      }
    }
  }
}
