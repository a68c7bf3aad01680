package dev.plimsoll.k8s.check.internal;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.toolkit.OwnerWalk;
import dev.plimsoll.toolkit.Shell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A finding that follows from no other, with those that follow from it. */
record RootCause(Check.Finding finding, List<Check.Finding> consequences) {
  private static final Comparator<RootCause> WORST_FIRST =
      comparing(RootCause::severity)
          .thenComparing(cause -> cause.finding.isClusterWide())
          .thenComparingInt(cause -> cause.pods().orElse(0))
          .reversed()
          .thenComparing(cause -> cause.finding.object().namespace())
          .thenComparing(cause -> cause.finding.object().name())
          .thenComparing(cause -> cause.finding.reason().code());

  /**
   * Puts each finding under its cause, and returns the causes, worst first.
   *
   * @param hidden whether the reader has accepted a finding. That one is returned too, but takes
   *     along only what follows from it on its own object
   */
  static List<RootCause> of(
      Map<Check.Key, Check.Finding> findings, Predicate<Check.Finding> hidden) {
    Map<Check.Key, RootCause> roots = new LinkedHashMap<>();
    for (Check.Finding finding : findings.values()) {
      OwnerWalk<Check.Finding> walk =
          OwnerWalk.from(finding, effect -> causeOf(effect, findings, hidden), Check.Finding::key);
      Check.Finding root = walk.again().isPresent() ? finding : walk.top().orElse(finding);
      RootCause cause =
          roots.computeIfAbsent(root.key(), first -> new RootCause(root, new ArrayList<>()));
      if (!root.key().equals(finding.key()) && !hidden.test(finding)) {
        cause.consequences.add(finding);
      }
    }
    return roots.values().stream().sorted(WORST_FIRST).toList();
  }

  private static Optional<Check.Finding> causeOf(
      Check.Finding effect,
      Map<Check.Key, Check.Finding> findings,
      Predicate<Check.Finding> hidden) {
    return effect.causes().stream()
        .filter(key -> !key.equals(effect.key()))
        .flatMap(key -> Stream.ofNullable(findings.get(key)))
        .filter(cause -> !hidden.test(cause) || cause.key().object().equals(effect.key().object()))
        .findFirst();
  }

  /** A cause is as bad as the worst that it does to another object. */
  Severity severity() {
    return all().map(Check.Finding::severity).max(naturalOrder()).orElseThrow();
  }

  /** A cause and its consequences mostly count the same pods, so the counts are not added. */
  OptionalInt pods() {
    return all().flatMapToInt(one -> one.pods().stream()).max();
  }

  private Stream<Check.Finding> all() {
    return Stream.concat(Stream.of(finding), elsewhere().stream());
  }

  /** Returns the consequences for other objects. Those for its own only say the same again. */
  List<Check.Finding> elsewhere() {
    return consequences.stream()
        .filter(effect -> !effect.key().object().equals(finding.key().object()))
        .toList();
  }

  Diagnostic diagnostic() {
    return Diagnostic.of(severity(), finding.reason(), finding.object(), finding.origin());
  }

  /** Returns the command that shows more, aimed at the cluster that was read. */
  Optional<String> command(ClusterRef cluster) {
    List<String> words = new ArrayList<>(finding.command());
    if (words.isEmpty()) {
      return Optional.empty();
    }
    if (words.get(0).equals("kubectl")) {
      return Optional.of(
          cluster.kubectl().orElse("kubectl") + " " + Shell.join(words.subList(1, words.size())));
    }
    if (words.get(0).equals("plimsoll")) {
      cluster.context().ifPresent(name -> words.add("--context=" + name));
    }
    return Optional.of(Shell.join(words));
  }
}
