package dev.plimsoll.etcd.internal.advice;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Writes etcdctl commands for an operator to paste. The connection is given as variables, because
 * etcdctl refuses a flag whose variable is also exported. No password is ever included.
 *
 * @param connection {@code ETCDCTL_} variables other than the endpoints
 */
public record Etcdctl(Map<String, String> connection) {
  private static final Pattern SHELL_SAFE = Pattern.compile("[\\w@%+=:,./-]+");

  /** Without an endpoint, the command relies on the operator's own environment. */
  String command(Optional<String> endpoint, String arguments) {
    Map<String, String> variables = new TreeMap<>(connection);
    endpoint.ifPresent(url -> variables.put("ETCDCTL_ENDPOINTS", url));
    StringBuilder command = new StringBuilder();
    variables.forEach(
        (name, value) -> command.append(name).append('=').append(quote(value)).append(' '));
    return command + "etcdctl " + arguments;
  }

  private static String quote(String word) {
    return SHELL_SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
