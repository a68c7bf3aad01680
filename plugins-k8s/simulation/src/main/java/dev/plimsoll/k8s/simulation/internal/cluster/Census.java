package dev.plimsoll.k8s.simulation.internal.cluster;

import static java.util.Comparator.comparingInt;

import dev.plimsoll.k8s.model.AffinityTerm;
import dev.plimsoll.k8s.model.LabelKeys;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodSelector;
import dev.plimsoll.k8s.model.Tolerations;
import dev.plimsoll.spi.lister.LabelSelector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts the pods that selectors match, by topology domain. A count is made when it is first asked
 * for, from the pods that have one of its labels, and kept current from then on. A pod that moves
 * meets only the counts and the terms that are filed under one of its own labels, so nothing here
 * costs more in one large namespace than in many small ones. Not thread-safe.
 */
public final class Census {
  private static final String EVERY_NAMESPACE = "*";

  /** The nodes that count for a spread constraint. */
  public record Scope(
      List<String> keys, List<NodeSelector> selectors, Optional<Tolerations> tolerations) {
    public static final Scope ALL = new Scope(List.of(), List.of(), Optional.empty());

    public boolean includes(Node node) {
      for (NodeSelector selector : selectors) {
        if (!selector.admits(node.state())) {
          return false;
        }
      }
      return node.state().labels().keySet().containsAll(keys)
          && (tolerations.isEmpty() || tolerations.get().lackingFor(node.state()).isEmpty());
    }
  }

  /** What to count: the pods that match every selector, on the nodes within a scope. */
  public record Query(
      List<PodSelector> selectors, String topologyKey, boolean withTerminating, Scope scope) {
    private boolean counts(Resident pod, Node node) {
      for (PodSelector selector : selectors) {
        if (!selector.matches(pod.pod())) {
          return false;
        }
      }
      return (withTerminating || !pod.terminating) && scope.includes(node);
    }
  }

  /** A count for each domain, which follows the cluster. */
  public static final class Tally {
    private final Query query;
    private final Map<String, Integer> byDomain = new HashMap<>(4);

    /** How many domains have each count above 0. It is kept only once it has been needed. */
    private @Nullable NavigableMap<Integer, Integer> domainsWith;

    private Tally(Query query) {
      this.query = query;
    }

    private void add(Node node, int sign) {
      String domain = node.domain(query.topologyKey);
      if (domain != null) {
        int after = byDomain.getOrDefault(domain, 0) + sign;
        byDomain.compute(domain, (same, before) -> after == 0 ? null : after);
        note(after - sign, -1);
        note(after, 1);
      }
    }

    private void note(int count, int sign) {
      if (domainsWith != null && count > 0) {
        domainsWith.merge(count, sign, (some, more) -> some + more == 0 ? null : some + more);
      }
    }

    /** Returns the count in a node's domain. */
    public int at(Node node) {
      return byDomain.isEmpty() ? 0 : byDomain.getOrDefault(node.domain(query.topologyKey), 0);
    }

    public boolean isEmpty() {
      return byDomain.isEmpty();
    }

    /** Returns the count of the emptiest of so many domains. */
    public int fewestOf(int domains) {
      if (byDomain.size() < domains || byDomain.isEmpty()) {
        return 0;
      }
      if (domainsWith == null) {
        domainsWith = new TreeMap<>();
        byDomain.values().forEach(count -> note(count, 1));
      }
      return domainsWith.firstKey();
    }

    /** Returns what is counted, in words. */
    @Override
    public String toString() {
      return "pods with " + query.selectors.get(0) + " in the same " + query.topologyKey;
    }
  }

  private final Function<AffinityTerm, PodSelector> selectorOf;
  private final List<Resident> all = new ArrayList<>();
  private final Map<String, Map<String, List<Resident>>> byLabel = new HashMap<>();
  private final Map<Query, Tally> tallies = new HashMap<>();
  private final Map<String, List<Tally>> talliesByKey = new HashMap<>();
  private final Map<AffinityTerm, Tally> repelling = new HashMap<>();
  private final Map<String, List<Tally>> repellingByKey = new HashMap<>();
  private boolean anyEverywhere;

  Census(Function<AffinityTerm, PodSelector> selectorOf) {
    this.selectorOf = selectorOf;
  }

  /** Notes that a pod has come to a node, or has left it. */
  void count(Resident pod, Node node, int sign) {
    if (!pod.listed) {
      pod.listed = true;
      all.add(pod);
      byLabel.forEach((key, byValue) -> file(pod, key, byValue));
    }
    for (Tally tally : near(talliesByKey, pod.pod())) {
      if (tally.query.counts(pod, node)) {
        tally.add(node, sign);
      }
    }
    for (AffinityTerm term : pod.pod().constraints().antiAffinity()) {
      repelling
          .computeIfAbsent(term, first -> register(queryOf(List.of(term), term), repellingByKey))
          .add(node, sign);
    }
  }

  /** Drops the counts, since the nodes within their scopes may have changed. */
  void forget() {
    tallies.clear();
    talliesByKey.clear();
  }

  /** Returns the query for the pods that match all of some terms, in the domains of one. */
  public Query queryOf(List<AffinityTerm> terms, AffinityTerm domains) {
    return new Query(
        terms.stream().map(selectorOf).toList(), domains.topologyKey(), true, Scope.ALL);
  }

  public Tally tally(Query query) {
    Tally tally = tallies.get(query);
    if (tally == null) {
      tally = register(query, talliesByKey);
      tallies.put(query, tally);
      for (Resident pod : candidates(query.selectors.get(0))) {
        if (pod.node != null && query.counts(pod, pod.node)) {
          tally.add(pod.node, 1);
        }
      }
    }
    return tally;
  }

  /**
   * Returns, for each anti-affinity term of a placed pod that matches this one, where those are.
   */
  public List<Tally> repelling(Pod pod) {
    List<Tally> matching = near(repellingByKey, pod);
    matching.removeIf(tally -> !tally.query.selectors.get(0).matches(pod));
    return matching;
  }

  private Tally register(Query query, Map<String, List<Tally>> index) {
    Tally tally = new Tally(query);
    PodSelector selector = query.selectors.get(0);
    anyEverywhere |= selector.namespaces().isEmpty();
    LabelSelector labels =
        selector.labels().isEmpty() ? LabelSelector.EVERYTHING : selector.labels().get(0);
    for (String namespace : selector.namespaces().orElse(Set.of(EVERY_NAMESPACE))) {
      LabelKeys.of(namespace, labels)
          .forEach(key -> index.computeIfAbsent(key, first -> new ArrayList<>(2)).add(tally));
    }
    return tally;
  }

  private List<Tally> near(Map<String, List<Tally>> index, Pod pod) {
    List<Tally> near = new ArrayList<>();
    if (!index.isEmpty()) {
      for (String namespace :
          anyEverywhere ? List.of(pod.namespace(), EVERY_NAMESPACE) : List.of(pod.namespace())) {
        for (String key : LabelKeys.matching(namespace, pod.labels())) {
          near.addAll(index.getOrDefault(key, List.of()));
        }
      }
    }
    return near;
  }

  /** Returns a short list that has every pod which a selector matches and that has had a node. */
  List<Resident> candidates(PodSelector selector) {
    if (selector.namespaces().isEmpty()) {
      return all;
    }
    Set<String> namespaces = selector.namespaces().get();
    return selector.labels().stream()
        .flatMap(labels -> labels.requiredLabels().entrySet().stream())
        .map(required -> withLabel(namespaces, required.getKey(), required.getValue()))
        .min(comparingInt(List::size))
        .orElseGet(() -> withLabel(namespaces, "", Set.of("")));
  }

  /** Every pod has the empty label, with the empty value. */
  private List<Resident> withLabel(Set<String> namespaces, String key, Set<String> values) {
    Map<String, List<Resident>> byValue = byLabel.get(key);
    if (byValue == null) {
      byValue = new HashMap<>();
      for (Resident pod : all) {
        file(pod, key, byValue);
      }
      byLabel.put(key, byValue);
    }
    List<Resident> found = new ArrayList<>();
    for (String namespace : namespaces) {
      for (String value : values) {
        List<Resident> some = byValue.getOrDefault(namespace + " " + value, List.of());
        if (namespaces.size() == 1 && values.size() == 1) {
          return some;
        }
        found.addAll(some);
      }
    }
    return found;
  }

  private static void file(Resident pod, String key, Map<String, List<Resident>> byValue) {
    String value = key.isEmpty() ? "" : pod.pod().labels().get(key);
    if (value != null) {
      byValue
          .computeIfAbsent(pod.pod().namespace() + " " + value, first -> new ArrayList<>())
          .add(pod);
    }
  }
}
