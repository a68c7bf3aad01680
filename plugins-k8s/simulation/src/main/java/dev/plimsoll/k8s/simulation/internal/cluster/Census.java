package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.k8s.model.AffinityTerm;
import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.LabelKeys;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodSelector;
import dev.plimsoll.k8s.model.Tolerations;
import dev.plimsoll.spi.lister.LabelSelector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts the pods that selectors match, by topology domain. A count is made when it is first asked
 * for, from the pods that have one of its labels, and kept current from then on. A {@link Cohort}
 * meets only the counts and the terms that are filed under one of its own labels, and does so once,
 * so nothing here costs more in one large namespace than in many small ones. Not thread-safe.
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
    private boolean matches(Pod pod) {
      for (PodSelector selector : selectors) {
        if (!selector.matches(pod)) {
          return false;
        }
      }
      return true;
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

    private void count(Resident pod, Node node, int sign) {
      if ((query.withTerminating || !pod.terminating) && query.scope.includes(node)) {
        add(node, sign);
      }
    }

    private void add(Node node, int sign) {
      String domain = node.domain(query.topologyKey);
      if (domain != null) {
        int after = byDomain.getOrDefault(domain, 0) + sign;
        if (after == 0) {
          byDomain.remove(domain);
        } else {
          byDomain.put(domain, after);
        }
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
  private final IdentityHashMap<Constraints, Cohort> cohorts = new IdentityHashMap<>();
  private final List<Cohort> all = new ArrayList<>();
  private final Map<String, Map<String, List<Cohort>>> byLabel = new HashMap<>();
  private final Map<Query, Tally> tallies = new HashMap<>();
  private final Map<String, List<Tally>> talliesByKey = new HashMap<>();
  private final Map<AffinityTerm, Tally> repelling = new HashMap<>();
  private final Map<String, List<Tally>> repellingByKey = new HashMap<>();
  private boolean anyEverywhere;
  private int generation;

  Census(Function<AffinityTerm, PodSelector> selectorOf) {
    this.selectorOf = selectorOf;
  }

  Cohort cohortOf(Resident pod) {
    Cohort known = pod.cohort;
    return known != null && known.has(pod.pod()) ? known : cohortOf(pod.pod());
  }

  private Cohort cohortOf(Pod pod) {
    Cohort cohort = cohorts.get(pod.constraints());
    if (cohort == null) {
      cohort = new Cohort(pod);
      cohorts.put(pod.constraints(), cohort);
      all.add(cohort);
      for (Map.Entry<String, Map<String, List<Cohort>>> label : byLabel.entrySet()) {
        file(cohort, label.getKey(), label.getValue());
      }
      addMatching(talliesByKey, pod, cohort.countedIn);
    }
    return cohort;
  }

  /** Notes that a pod has come to a node, or has left it. */
  void count(Resident pod, Node node, int sign) {
    Cohort cohort = cohortOf(pod);
    cohort.enlist(pod);
    for (Tally tally : cohort.countedIn) {
      tally.count(pod, node, sign);
    }
    if (cohort.repelsIn == null) {
      cohort.repelsIn =
          pod.pod().constraints().antiAffinity().stream().map(this::repellingBy).toList();
    }
    for (Tally tally : cohort.repelsIn) {
      tally.add(node, sign);
    }
  }

  private Tally repellingBy(AffinityTerm term) {
    return repelling.computeIfAbsent(
        term, first -> register(queryOf(List.of(term), term), repellingByKey));
  }

  /** Drops the counts, since the nodes within their scopes may have changed. */
  void forget() {
    if (!tallies.isEmpty()) {
      tallies.clear();
      talliesByKey.clear();
      all.forEach(cohort -> cohort.countedIn.clear());
    }
    generation++;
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
      for (Cohort cohort : candidates(query.selectors.get(0))) {
        if (query.matches(cohort.model)) {
          cohort.countedIn.add(tally);
          for (Resident pod : cohort.members) {
            if (pod.node != null) {
              tally.count(pod, pod.node, 1);
            }
          }
        }
      }
    }
    return tally;
  }

  /**
   * Returns, for each anti-affinity term of a placed pod that matches this one, where those are.
   */
  public List<Tally> repelling(Pod pod) {
    List<Tally> matching = new ArrayList<>(1);
    addMatching(repellingByKey, pod, matching);
    return matching;
  }

  /**
   * Derives something from a pod's namespace, labels and constraints, and from counts. It is done
   * once for a cohort, for as long as those counts hold and no other term repels.
   */
  @SuppressWarnings("unchecked") // A rule gives one type of thing.
  public <T> T derive(Resident pod, Supplier<T> rule) {
    Cohort cohort = cohortOf(pod);
    int now = generation + repelling.size();
    if (cohort.derived == null || cohort.derivedAt != now) {
      cohort.derived = rule.get();
      cohort.derivedAt = now;
    }
    return (T) cohort.derived;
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

  private void addMatching(Map<String, List<Tally>> index, Pod pod, List<Tally> matching) {
    if (index.isEmpty()) {
      return;
    }
    for (String namespace :
        anyEverywhere ? List.of(pod.namespace(), EVERY_NAMESPACE) : List.of(pod.namespace())) {
      for (String key : LabelKeys.matching(namespace, pod.labels())) {
        for (Tally tally : index.getOrDefault(key, List.of())) {
          if (tally.query.matches(pod)) {
            matching.add(tally);
          }
        }
      }
    }
  }

  /** Returns the pods that a selector matches and that have had a node. */
  List<Resident> matching(PodSelector selector) {
    List<Resident> pods = new ArrayList<>();
    for (Cohort cohort : candidates(selector)) {
      if (selector.matches(cohort.model)) {
        pods.addAll(cohort.members);
      }
    }
    return pods;
  }

  /** Returns a short list that has every cohort which a selector matches. */
  private List<Cohort> candidates(PodSelector selector) {
    if (selector.namespaces().isEmpty()) {
      return all;
    }
    Set<String> namespaces = selector.namespaces().get();
    List<Cohort> fewest = null;
    for (LabelSelector labels : selector.labels()) {
      for (Map.Entry<String, Set<String>> required : labels.requiredLabels().entrySet()) {
        List<Cohort> some = withLabel(namespaces, required.getKey(), required.getValue());
        fewest = fewest == null || some.size() < fewest.size() ? some : fewest;
      }
    }
    return fewest != null ? fewest : withLabel(namespaces, "", Set.of(""));
  }

  /** Every pod has the empty label, with the empty value. */
  private List<Cohort> withLabel(Set<String> namespaces, String key, Set<String> values) {
    Map<String, List<Cohort>> byValue = byLabel.get(key);
    if (byValue == null) {
      byValue = new HashMap<>();
      for (Cohort cohort : all) {
        file(cohort, key, byValue);
      }
      byLabel.put(key, byValue);
    }
    List<Cohort> found = new ArrayList<>();
    for (String namespace : namespaces) {
      for (String value : values) {
        List<Cohort> some = byValue.getOrDefault(namespace + " " + value, List.of());
        if (namespaces.size() == 1 && values.size() == 1) {
          return some;
        }
        found.addAll(some);
      }
    }
    return found;
  }

  private static void file(Cohort cohort, String key, Map<String, List<Cohort>> byValue) {
    String value = key.isEmpty() ? "" : cohort.model.labels().get(key);
    if (value != null) {
      byValue
          .computeIfAbsent(cohort.model.namespace() + " " + value, first -> new ArrayList<>())
          .add(cohort);
    }
  }
}
