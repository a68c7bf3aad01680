package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.resolver.Reason;

/**
 * Why a type's figures are missing, partial or out of date.
 *
 * @param heading what a status says before the names of all the types that share this gap
 * @param reason the same for this type alone
 */
record Gap(String heading, Reason reason) {
  /** Nearly every type has this gap when one has, so a status does not name them. */
  static final Gap OUT_OF_REACH =
      new Gap(
          "the API server has stopped answering",
          new Reason(Reason.UNAVAILABLE, "the API server has stopped answering", ""));

  static final Gap AGGREGATED =
      new Gap(
          "stored by OpenShift's own API servers, and counted only when etcd itself is read",
          new Reason(
              Reason.UNAVAILABLE,
              "OpenShift's own API server stores it, so only etcd itself shows what is stored",
              ""));

  static Gap of(PlimsollException failure) {
    return new Gap(
        failure.code() == PlimsollException.Code.DENIED
            ? "denied"
            : "not read (" + failure.getMessage() + ")",
        Reason.of(failure));
  }

  static Gap onlyIn(String namespace) {
    String heading = "allowed only in the namespace " + namespace;
    return new Gap(heading, new Reason(Reason.DENIED, "listing is " + heading, ""));
  }

  static Gap listing() {
    return new Gap("being listed", new Reason(Reason.UNAVAILABLE, "it is being listed", ""));
  }
}
