package dev.plimsoll.k8s.internal.vpa.kubernetes;

import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.k8s.internal.vpa.Code;
import dev.plimsoll.k8s.internal.vpa.Lenient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Whether the admission controller is alive, which the updater checks before it does anything. */
final class Admission {
  private static final ResourceKind LEASE = new ResourceKind("coordination.k8s.io", "v1", "Lease");
  private static final String NAME = "vpa-admission-controller";
  private static final String RENEWED = "spec.renewTime";
  private static final Duration VALID = Duration.ofMinutes(1);
  private static final Duration RECHECK = Duration.ofSeconds(15);
  private static final Index<String> BY_NAME = lease -> List.of(lease.name());

  private final Listers listers;
  private final Lister leases;
  private final String namespace;
  private Optional<Reason> problem = Optional.empty();
  private Instant checkedAt = Instant.EPOCH;

  Admission(Listers listers, String namespace) {
    this.listers = listers;
    this.namespace = namespace;
    leases = listers.lister(LEASE.anyVersion(), Projection.of(RENEWED));
  }

  ObjectRef lease() {
    return ObjectRef.of(LEASE, namespace, NAME);
  }

  /** Returns {@code AdmissionUnavailable}, {@code AdmissionUnknown}, or nothing if it is alive. */
  synchronized Optional<Reason> problem(boolean inFiles) {
    Instant now = Instant.now();
    if (checkedAt.plus(RECHECK).isBefore(now)) {
      try {
        problem =
            inFiles
                ? inFiles()
                : judge(
                    listers.namespace().isPresent() ? fetch() : newest(leases.by(BY_NAME, NAME)),
                    now);
      } catch (PlimsollException e) {
        problem = unknown(e.getMessage());
      }
      checkedAt = now;
    }
    return problem;
  }

  /** Files are of the moment when their newest lease was renewed. */
  private Optional<Reason> inFiles() {
    List<KubeObject> all = leases.all();
    if (all.stream()
        .noneMatch(lease -> lease.name().equals(NAME) || lease.namespace().equals(namespace))) {
      return unknown("no leases of " + namespace + " were read from the files");
    }
    return judge(newest(leases.by(BY_NAME, NAME)), newest(all).orElse(Instant.EPOCH));
  }

  private Optional<Instant> fetch() {
    String path =
        "/apis/"
            + LEASE.apiVersion()
            + "/namespaces/"
            + KnownType.escape(namespace)
            + "/leases?fieldSelector=metadata.name%3D"
            + NAME;
    return listers.fetch(path, Projection.of("items." + RENEWED)).get("items").elements().stream()
        .flatMap(lease -> Lenient.time(lease.at(RENEWED)).stream())
        .findFirst();
  }

  private static Optional<Instant> newest(List<KubeObject> leases) {
    return leases.stream()
        .flatMap(
            lease ->
                Lenient.read(lease, object -> Lenient.time(object.field(RENEWED)))
                    .answer()
                    .flatMap(time -> time)
                    .stream())
        .max(Comparator.naturalOrder());
  }

  private static Optional<Reason> judge(Optional<Instant> renewed, Instant now) {
    return renewed.filter(time -> time.plus(VALID).isAfter(now)).isPresent()
        ? Optional.empty()
        : Optional.of(
            Code.ADMISSION_UNAVAILABLE.because(
                "the admission controller's lease "
                    + renewed.map(time -> "was last renewed at " + time).orElse("does not exist")
                    + ", so new pods are not changed and the updater idles",
                "Start "
                    + NAME
                    + " and check its logs; if it runs in another namespace, set vpa.namespace."));
  }

  private static Optional<Reason> unknown(String why) {
    return Optional.of(
        Code.ADMISSION_UNKNOWN.because(
            "whether the admission controller is alive is not known: " + why,
            "Include its lease, " + NAME + ", in what is read."));
  }
}
