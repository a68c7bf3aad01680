package dev.plimsoll.k8s.capacity.internal;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import java.util.Optional;
import java.util.stream.Stream;

/** One resource of one group. A figure is empty if it is not known, or does not apply. */
record GroupLine(Group group, String resource, NamespaceQuotas quotas, boolean proposed) {
  ResourceUnit unit() {
    return ResourceUnit.of(resource);
  }

  Optional<Quantity> allocatable() {
    return group.allocatable(resource);
  }

  Optional<Quantity> requests() {
    return Optional.of(group.requests(resource));
  }

  Optional<Quantity> limits() {
    return Optional.of(group.limits(resource));
  }

  Optional<Quantity> used() {
    return group.used(resource);
  }

  boolean isUsedPartial() {
    return group.isUsedPartial(resource);
  }

  Optional<Quantity> unrequested() {
    return group.unrequested(resource);
  }

  /** Returns the most that one more pod could request. */
  Optional<Quantity> largestRequest() {
    return allocatable()
        .map(
            any ->
                group.largestRoom(resource).map(room -> room.of(resource)).orElse(Quantity.ZERO));
  }

  Optional<Quantity> requestsQuota() {
    return quotas.onRequests(resource);
  }

  Optional<Quantity> limitsQuota() {
    return quotas.onLimits(resource);
  }

  Optional<Quantity> proposedRequests() {
    return Optional.of(group.proposedRequests(resource)).filter(any -> proposed);
  }

  /** Returns how much less it would request, which is negative if it would request more. */
  Optional<Quantity> saved() {
    return proposedRequests().map(group.requests(resource)::minus);
  }

  /** Returns whether it would request more than its usable nodes have. */
  Optional<Boolean> overflows() {
    return proposedRequests()
        .flatMap(wanted -> allocatable().map(room -> wanted.compareTo(room) > 0));
  }

  /**
   * Returns whether a person would care for it. An idle GPU is worth a line, an idle disk is not.
   */
  boolean isInPlay() {
    return resource.equals(Group.CPU)
        || resource.equals(Group.MEMORY)
        || Stream.of(
                requests(),
                limits(),
                used(),
                requestsQuota(),
                allocatable().filter(any -> !resource.endsWith("storage")))
            .flatMap(Optional::stream)
            .anyMatch(amount -> amount.signum() > 0);
  }
}
