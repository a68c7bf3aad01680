package dev.plimsoll.etcd.internal.live;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.PlimsollException.Code;
import io.grpc.Status;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the failures of one connection into messages that say what to do. */
final class Failures {
  /** It is null for a host's client, to which the plugin's connection settings do not apply. */
  private final @Nullable Endpoint endpoint;

  private Failures(@Nullable Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  static Failures at(Endpoint endpoint) {
    return new Failures(endpoint);
  }

  static Failures ofHostClient() {
    return new Failures(null);
  }

  static boolean has(PlimsollException e, Status.Code code) {
    return Status.fromThrowable(e).getCode() == code;
  }

  /** Returns whether the revision asked for is compacted away, or has yet to come. */
  static boolean isRevisionGone(PlimsollException e) {
    return has(e, Status.Code.OUT_OF_RANGE);
  }

  /** Returns whether an answer was larger than the client accepts or the server sends. */
  static boolean isTooLarge(PlimsollException e) {
    return has(e, Status.Code.RESOURCE_EXHAUSTED);
  }

  /** Returns the words with which a message about this connection starts. */
  String subject() {
    return endpoint == null ? "the etcd of the host's client" : "etcd at " + endpoint;
  }

  PlimsollException unavailable(String what) {
    return new PlimsollException(Code.UNAVAILABLE, subject() + " " + what);
  }

  PlimsollException timedOut(Duration timeout) {
    long millis = timeout.toMillis();
    return unavailable(
        "did not answer within " + (millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms"));
  }

  /** gRPC reports a lack of memory on its own threads as a failed call, so that is rethrown. */
  PlimsollException translate(Exception e) {
    for (Throwable cause : Throwables.getCausalChain(e)) {
      Throwables.throwIfInstanceOf(cause, OutOfMemoryError.class);
    }
    Status status = Status.fromThrowable(e);
    String said =
        requireNonNullElse(status.getDescription(), status.getCode().name())
            .lines()
            .findFirst()
            .orElse("");
    String refusal = refusal(status, said);
    String at = subject() + " ";
    return refusal != null
        ? new PlimsollException(Code.DENIED, at + refusal, e)
        : new PlimsollException(Code.UNAVAILABLE, at + describe(status, said), e);
  }

  private @Nullable String refusal(Status status, String said) {
    if (said.contains("user name is empty")) {
      return "needs a user" + (endpoint == null ? "" : "; set etcd.user (--etcd-user)");
    }
    if (said.contains("authentication failed")) {
      return "refused the user name or password";
    }
    // etcd gives a denied streaming call the code UNKNOWN, so only its text identifies it.
    if (status.getCode() == Status.Code.PERMISSION_DENIED || said.contains("permission denied")) {
      return "denied permission; the user must be able to read every key, and be root for"
          + " --history";
    }
    return status.getCode() == Status.Code.UNAUTHENTICATED ? "refused the login: " + said : null;
  }

  private String describe(Status status, String said) {
    if (said.startsWith("etcdserver: ")) {
      return said.contains("no leader")
          ? "has no leader, so it cannot say what is current; --snapshot can still read a member's"
              + " db file"
          : "failed: " + said;
    }
    List<Throwable> causes =
        status.getCause() == null ? List.of() : Throwables.getCausalChain(status.getCause());
    String root =
        causes.isEmpty()
            ? said
            : requireNonNullElse(causes.get(causes.size() - 1).getMessage(), said);
    if (causes.stream().anyMatch(UnknownHostException.class::isInstance)) {
      return "has a host name that does not resolve";
    }
    if (causes.stream()
        .anyMatch(
            cause ->
                cause instanceof ConnectException || cause instanceof NoRouteToHostException)) {
      return "cannot be reached: " + root;
    }
    if (endpoint == null) {
      return "failed: " + root;
    }
    if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
      return "has a certificate that is not trusted ("
          + root
          + "); check etcd.cacert (--cacert) and the host name";
    }
    if (root.contains("decrypt_error")) {
      return "refused the handshake; etcd.key (--key) is probably not the key of etcd.cert"
          + " (--cert)";
    }
    if (causes.isEmpty()
        && status.getCode() != Status.Code.UNAVAILABLE
        && status.getCode() != Status.Code.INTERNAL) {
      return "failed: " + said;
    }
    return "closed the connection ("
        + root
        + "); "
        + (endpoint.tls()
            ? "if it is up, check that it serves TLS and accepts etcd.cert and etcd.key (--cert,"
                + " --key)"
            : "if it is up, check whether it needs https://");
  }
}
