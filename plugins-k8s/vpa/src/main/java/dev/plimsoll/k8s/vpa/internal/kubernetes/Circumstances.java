package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What holds for every pod that has one controller and one set of labels. Each part is looked up
 * when it is first needed and then kept, so it serves for one answer and no longer.
 *
 * @param admissionProblem what {@link Admission#problem} says at that moment
 */
record Circumstances(
    VpaMatcher.Match match,
    Instant now,
    Supplier<KubernetesVersion> version,
    Supplier<List<KubeObject>> limitRanges,
    Supplier<Optional<Reason>> admissionProblem,
    Disruption.Group group) {}
