package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Volume;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules that a pod's volumes bring. */
final class VolumeRules {
  private VolumeRules() {}

  static List<Filter> filters(Attempt attempt) {
    List<Filter> filters = new ArrayList<>(0);
    if (attempt.pod().volumes().inlineDisks()) {
      filters.add(
          Filter.doubtingAll(
              ForecastCode.VOLUME_CONFLICT.because(
                  "the pod attaches a disk without a claim, which is not modelled")));
    }
    if (attempt.resident().draft().claims().isEmpty()) {
      return filters;
    }
    List<Claims.Claim> claims = attempt.claims().of(attempt.resident().draft());
    for (Claims.Claim claim : claims) {
      claim
          .obstacle()
          .ifPresent(
              why -> filters.add(Filter.of(Filter.Effect.EXCLUDES, node -> true, () -> why)));
      claim.doubt().map(Filter::doubtingAll).ifPresent(filters::add);
      sharing(attempt, claim).ifPresent(filters::add);
    }
    List<Volume> bound = claims.stream().flatMap(claim -> claim.volume().stream()).toList();
    List<Claims.Claim> waiting = claims.stream().filter(Claims.Claim::waits).toList();
    filters.add(
        Filter.of(
            Filter.Effect.EXCLUDES,
            node -> !bound.stream().allMatch(volume -> volume.reaches(node)),
            ForecastCode.VOLUME_AFFINITY,
            "a volume of the pod cannot be reached from the node"));
    filters.add(
        Filter.of(
            Filter.Effect.EXCLUDES,
            node -> attempt.claims().volumesOn(node, waiting).isEmpty(),
            ForecastCode.UNBOUND_CLAIM,
            "no free volume there suits the pod's claims, and their class makes none"));
    filters.add(
        Filter.of(
            Filter.Effect.YIELDS,
            node -> exceedsLimit(attempt, claims, node),
            ForecastCode.VOLUME_LIMIT,
            "the node cannot attach any more volumes"));
    return filters;
  }

  /**
   * The scheduler minds only ReadWriteOncePod, but a disk that is attached elsewhere stops a pod
   * too.
   */
  private static Optional<Filter> sharing(Attempt attempt, Claims.Claim claim) {
    List<Resident> users = attempt.cluster().usersOf(attempt.pod().namespace(), claim.name);
    if (claim.hasOnlyMode("ReadWriteOncePod")) {
      return Optional.of(
          Filter.of(
              Filter.Effect.YIELDS,
              node -> !users.isEmpty(),
              ForecastCode.VOLUME_CONFLICT,
              "claim " + claim.name + " is ReadWriteOncePod, and another pod has it"));
    }
    if (!claim.hasOnlyMode("ReadWriteOnce")
        || users.stream().noneMatch(Resident::isActive)
        || !attempt.claims().attaches(claim.driver())) {
      return Optional.empty();
    }
    return Optional.of(
        Filter.of(
            Filter.Effect.DOUBTS,
            node -> users.stream().noneMatch(user -> node.equals(user.node())),
            ForecastCode.VOLUME_CONFLICT,
            "claim "
                + claim.name
                + " is ReadWriteOnce and in use on another node, so the pod may never start"));
  }

  private static boolean exceedsLimit(Attempt attempt, List<Claims.Claim> claims, Node node) {
    for (Claims.Claim claim : claims) {
      String driver = claim.driver();
      long limit =
          driver.isEmpty()
              ? Long.MAX_VALUE
              : attempt.claims().driversOf(node).getOrDefault(driver, Long.MAX_VALUE);
      if (node.claims() + claims.size() > limit) {
        Set<Claims.Claim> attached = new HashSet<>();
        node.pods().forEach(pod -> attached.addAll(attempt.claims().of(pod.draft())));
        if (attached.addAll(claims)
            && attached.stream().filter(one -> one.driver().equals(driver)).count() > limit) {
          return true;
        }
      }
    }
    return false;
  }
}
