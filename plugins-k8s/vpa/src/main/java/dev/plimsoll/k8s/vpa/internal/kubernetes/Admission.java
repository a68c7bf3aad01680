package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the admission controller is alive, which the updater checks before it does anything. */
final class Admission {
  private static final ResourceKind LEASE = new ResourceKind("coordination.k8s.io", "v1", "Lease");
  private static final String NAME = "vpa-admission-controller";
  private static final String RENEWED = "spec.renewTime";
  private static final Duration VALID = Duration.ofMinutes(1);

  private final Listers listers;
  private final String namespace;
  private @Nullable Lister ownLease;
  private @Nullable Resolution<Instant> timeOfFiles;

  Admission(Listers listers, String namespace) {
    this.listers = listers;
    this.namespace = namespace;
  }

  ObjectRef lease() {
    return ObjectRef.of(LEASE, namespace, NAME);
  }

  /** Returns {@code AdmissionUnavailable}, {@code AdmissionUnknown}, or nothing if it is alive. */
  Optional<Reason> problem(Instant now) {
    try {
      Resolution<Instant> moment =
          listers.coverage().isExhaustive() ? Resolution.of(now) : timeOfFiles();
      return moment.answer().isPresent()
          ? judge(newest(ownLease().all()), moment.answer().get())
          : Optional.of(moment.reasons().get(0));
    } catch (PlimsollException e) {
      return Optional.of(unknown(e.getMessage()));
    }
  }

  /** Every node renews a lease every ten seconds, so only the one of this name is watched. */
  private synchronized Lister ownLease() {
    if (ownLease == null) {
      ownLease =
          listers.listerOfName(
              LEASE.anyVersion(),
              listers.namespace().isPresent() ? namespace : "",
              NAME,
              Projection.of(RENEWED));
    }
    return ownLease;
  }

  /** Files are taken to be from the moment when the newest lease in them was renewed. */
  private synchronized Resolution<Instant> timeOfFiles() {
    if (timeOfFiles == null) {
      List<KubeObject> all = listers.lister(LEASE.anyVersion(), Projection.of(RENEWED)).all();
      timeOfFiles =
          all.stream()
                  .anyMatch(
                      lease -> lease.name().equals(NAME) || lease.namespace().equals(namespace))
              ? Resolution.of(newest(all).orElse(Instant.EPOCH))
              : Resolution.none(unknown("no leases of " + namespace + " were read from the files"));
    }
    return timeOfFiles;
  }

  private static Optional<Instant> newest(List<KubeObject> leases) {
    return leases.stream().flatMap(lease -> renewed(lease).stream()).max(Comparator.naturalOrder());
  }

  private static Optional<Instant> renewed(KubeObject lease) {
    return Lenient.read(lease, same -> Lenient.time(lease.field(RENEWED)))
        .answer()
        .flatMap(time -> time);
  }

  private static Optional<Reason> judge(Optional<Instant> renewed, Instant now) {
    if (renewed.filter(time -> time.plus(VALID).isAfter(now)).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        Code.ADMISSION_UNAVAILABLE.because(
            "the admission controller's lease "
                + renewed.map(time -> "was last renewed at " + time).orElse("does not exist")
                + ", so new pods are not changed and the updater idles",
            "Start "
                + NAME
                + " and check its logs; if it runs in another namespace, set vpa.namespace."));
  }

  private static Reason unknown(String why) {
    return Code.ADMISSION_UNKNOWN.because(
        "whether the admission controller is alive is not known: " + why,
        "Include its lease, " + NAME + ", in what is read.");
  }
}
