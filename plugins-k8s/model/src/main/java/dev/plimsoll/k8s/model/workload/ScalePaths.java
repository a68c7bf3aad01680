package dev.plimsoll.k8s.model.workload;

import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Where a type keeps what its scale subresource shows, as dotted paths. */
record ScalePaths(String spec, String status, Optional<String> selector, boolean builtIn) {
  /** No scale subresource has this, but built-in workloads and most operators keep it here. */
  private static final String READY = "status.readyReplicas";

  static final ScalePaths BUILT_IN =
      new ScalePaths("spec.replicas", "status.replicas", Optional.of("spec.selector"), true);

  /** Those of a Scale object itself. */
  static final ScalePaths OF_SCALE =
      new ScalePaths("spec.replicas", "status.replicas", Optional.of("status.selector"), false);

  static ScalePaths of(Value scale) {
    return new ScalePaths(
        path(scale.get("specReplicasPath")),
        path(scale.get("statusReplicasPath")),
        Optional.of(path(scale.get("labelSelectorPath"))).filter(path -> !path.isEmpty()),
        false);
  }

  private static String path(Value field) {
    return field.text().replaceFirst("^\\.", "");
  }

  Projection fields() {
    return Projection.of(spec, status, selector.orElse(spec), READY);
  }

  /** Reads as the server does, which casts to 32 bits without a check. */
  Resolution<Replicas> read(ObjectRef ref, Function<String, Value> field) {

    try {
      OptionalLong wanted = field.apply(spec).integer();
      int have = (int) field.apply(status).integer().orElse(0);
      String pods =
          selector
              .map(field)
              .map(value -> builtIn ? LabelSelector.from(value).toString() : value.text())
              .orElse("");
      return wanted.isPresent()
          ? Resolution.of(
                  withReady(Replicas.of((int) wanted.getAsLong(), have, pods), field.apply(READY)))
              .withStep("read ." + spec + " of " + ref)
          : Resolution.none(
              new Reason(
                  ReplicasOf.SCALE_UNREADABLE,
                  "." + spec + " is not set on " + ref,
                  "Set it, or give it a default in the CRD's schema."));
    } catch (MalformedException e) {
      return Resolution.none(
          new Reason(
              ReplicasOf.WRONG_TYPE,
              ref + ": ." + e.getMessage(),
              "Correct that field, or the path to it."));
    }
  }

  /**
   * A built-in workload leaves out a zero. In a custom one, the field may be absent or be anything.
   */
  private Replicas withReady(Replicas scale, Value ready) {
    if (ready.json().orElse(null) instanceof Number count) {
      return scale.withReadyReplicas(count.intValue());
    }
    return builtIn ? scale.withReadyReplicas(0) : scale;
  }
}
