package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.spi.feed.Metadata;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which objects are related to which subscribed nodes. Confined to the feed's thread. */
final class Relatedness {
  private static final class Node {
    final int id;
    final List<Mailbox> subscribers = new ArrayList<>(1);
    final FlatSet<RelatedPod> pods = new FlatSet<>();

    Node(int id) {
      this.id = id;
    }

    void offer(RelatedObject object, @Nullable Metadata before, @Nullable Metadata after) {
      subscribers.forEach(subscriber -> subscriber.offer(object, before, after));
    }
  }

  private final FlatSet<RelatedObject> objects = new FlatSet<>();

  // Replicas relate to the same objects, and refer to the same.
  private final Interner<RelatedPod.Others> ofReplicas = Interners.newWeakInterner();
  private final Interner<Map<String, List<String>>> references = Interners.newWeakInterner();

  // It is concurrent because the listeners ask whether a node has subscribers.
  private final Map<String, Node> nodes = new ConcurrentHashMap<>();

  private final Map<Integer, Node> nodesById = new HashMap<>();
  private final BitSet usedIds = new BitSet();

  Set<String> nodes() {
    return nodes.keySet();
  }

  /** Returns the pods that subscribers have been told of. */
  List<PodAt> pods() {
    List<PodAt> pods = new ArrayList<>();
    nodes.forEach(
        (name, node) -> node.pods.stream().forEach(pod -> pods.add(new PodAt(name, pod.state()))));
    return pods;
  }

  /** Returns whether the node is new, and so has yet to be given its pods. */
  boolean join(Mailbox subscriber) {
    Node node = nodes.computeIfAbsent(subscriber.node, name -> newNode());
    node.subscribers.add(subscriber);
    node.pods.stream()
        .flatMap(RelatedPod::objects)
        .distinct()
        .forEach(object -> subscriber.offer(object, null, object.state));
    return node.subscribers.size() == 1;
  }

  private Node newNode() {
    Node node = new Node(usedIds.nextClearBit(0));
    usedIds.set(node.id);
    nodesById.put(node.id, node);
    return node;
  }

  void leave(Mailbox subscriber) {
    Node node = requireNonNull(nodes.get(subscriber.node));
    node.subscribers.remove(subscriber);
    if (node.subscribers.isEmpty()) {
      node.pods.stream().forEach(pod -> release(node, pod));
      nodes.remove(subscriber.node);
      nodesById.remove(node.id);
      usedIds.clear(node.id);
    }
  }

  /**
   * Replaces what one pod relates to. The new objects are counted before the old are released, so
   * one that is in both is never reported as deleted.
   */
  void set(PodAt at, List<Metadata> related) {
    Node node = nodes.get(at.node());
    if (node == null) {
      return;
    }
    RelatedPod old = node.pods.remove(RelatedPod.named(at.pod()));
    RelatedObject itself = null;
    List<RelatedObject> others = new ArrayList<>();
    for (Metadata state : related) {
      RelatedObject object = hold(node, state);
      if (itself == null && isPod(state)) {
        itself = object;
      } else {
        others.add(object);
      }
    }
    if (!related.isEmpty()) {
      node.pods.intern(
          new RelatedPod(at.pod(), itself, ofReplicas.intern(new RelatedPod.Others(others))));
    }
    if (old != null) {
      release(node, old);
    }
  }

  private RelatedObject hold(Node node, Metadata state) {
    RelatedObject object = objects.intern(new RelatedObject(state));
    Metadata before = object.state;
    boolean changed = !before.equals(state);
    // An equal pod may have come from a newer object, and the older would be kept for nothing. What
    // several nodes hold stays the one instance that they share.
    if (changed || !object.hasPods() || isPod(state)) {
      object.state =
          state.references().isEmpty()
              ? state
              : state.withReferences(references.intern(state.references()));
    }
    if (changed) {
      object
          .nodes()
          .forEach(id -> requireNonNull(nodesById.get(id)).offer(object, before, object.state));
    }
    if (object.addPodOn(node.id)) {
      node.offer(object, null, object.state);
    }
    return object;
  }

  private static boolean isPod(Metadata state) {
    return state.ref().kind().equals("Pod");
  }

  private void release(Node node, RelatedPod pod) {
    for (RelatedObject object : pod.objects().toList()) {
      if (object.removePodOn(node.id)) {
        node.offer(object, object.state, null);
      }
      if (!object.hasPods()) {
        objects.remove(object);
      }
    }
  }
}
