package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A plugin's own part in the steps of a {@link Forecast}. Each method is called many times, from
 * the thread that asked, and must give the same answer each time.
 *
 * <pre>{@code
 * ResolverProvider.rule(RulesOf.class, context -> question -> List.of(new MyRule()))
 * }</pre>
 */
public interface SimulationRule {
  /** A pod that is being admitted or scheduled. Methods may be added. */
  interface Candidate {
    /** Returns its namespace. */
    String namespace();

    /** Returns its name, which is made up if a controller is about to generate one. */
    String name();

    /** Returns its labels. */
    Map<String, String> labels();

    /** Returns its controller, that one's controller, and so on. */
    List<ObjectRef> owners();

    /** Returns the resources of each of its regular containers, by name and in order. */
    Map<String, Requirements> containers();

    /** Returns the scheduler that it names. */
    String scheduler();
  }

  /**
   * Admission: returns the amounts to write over those of a new pod's containers, or else the
   * reason why the pod is refused. A failure that comes with an answer makes the forecast
   * incomplete.
   */
  default Resolution<Map<String, Requirements>> admit(Candidate pod) {
    return Resolution.of(Map.of());
  }

  /**
   * Returns the amounts that an autoscaler proposes for the containers of a pod that exists. It is
   * asked only in a scenario that adopts proposals.
   */
  default Map<String, Requirements> proposalFor(Candidate pod) {
    return Map.of();
  }

  /** Controllers: returns why the controller of a pod that has gone would make no other. */
  default Optional<Reason> whyNotReplaced(Candidate pod) {
    return Optional.empty();
  }

  /** Eviction: returns why a pod's eviction would be refused. */
  default Optional<Reason> whyNotEvicted(Candidate pod) {
    return Optional.empty();
  }

  /** Scheduling: returns why a pod may not go to a node, of which only the metadata is kept. */
  default Optional<Reason> whyNotOn(KubeObject node, Candidate pod) {
    return Optional.empty();
  }

  /**
   * Returns the schedulers that act as the default one does with {@link #whyNotOn} added. A pod
   * that names any other gets no verdict.
   */
  default Set<String> schedulers() {
    return Set.of();
  }
}
