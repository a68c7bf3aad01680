package dev.plimsoll.etcd.internal.advice;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.toolkit.Shell;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Writes etcdctl commands for an operator to paste. The connection is given as variables, because
 * etcdctl refuses a flag whose variable is also exported. No password is ever included.
 *
 * @param endpoint the member to address where no other is named
 * @param connection {@code ETCDCTL_} variables other than the endpoints
 */
public record Etcdctl(Optional<String> endpoint, Map<String, String> connection) {
  /** For an etcd whose address is not known, such as the one that a backup came from. */
  public static final Etcdctl UNADDRESSED = new Etcdctl(Optional.empty(), Map.of());

  /** An exported ETCDCTL_ENDPOINTS may name any etcd, so the shell refuses to run without this. */
  private static final String ASK = "\"${MEMBER:?set MEMBER to the URL of this etcd}\"";

  /** Returns the cluster that it reaches. */
  public ClusterRef cluster() {
    return endpoint
        .map(url -> ClusterRef.ofStore(url).withEtcdctl(aimedAt(endpoint)))
        .orElse(ClusterRef.UNKNOWN);
  }

  String command(Optional<String> member, String arguments) {
    return aimedAt(member.or(() -> endpoint)) + " " + arguments;
  }

  private String aimedAt(Optional<String> member) {
    Map<String, String> variables = new TreeMap<>(connection);
    variables.replaceAll((name, value) -> Shell.quote(value));
    variables.put("ETCDCTL_ENDPOINTS", member.map(Shell::quote).orElse(ASK));
    StringBuilder command = new StringBuilder();
    variables.forEach((name, value) -> command.append(name).append('=').append(value).append(' '));
    return command + "etcdctl";
  }
}
