package dev.plimsoll.storage.internal.waste;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.toolkit.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells deletes that the API server refuses unless the object is the one that was read, as it was
 * read. kubectl can send such preconditions only through {@code --raw}.
 */
final class DeleteCommands {
  private static final Pattern ORIGIN_AND_PATH = Pattern.compile("(\\w+://[^/]*)(/.*?)/*");
  private static final String OPTIONS =
      "{\"propagationPolicy\":\"%s\",\"preconditions\":{\"uid\":\"%s\",\"resourceVersion\":\"%s\"}}";

  /**
   * The braces make the shell read all of it first, so a script that was cut short does nothing.
   */
  private static final String SCRIPT_START =
      """
      {
      %s
      started=0
      {
        while read -r path policy uid version; do
          [ "$path" = wait ] && { wait; continue; }
          if said=$(printf '%s' "$policy" "$uid" "$version" | %s delete --raw "$path" -f - 2>&1); then
            printf 'deleted %%s\\n' "$path"
          else
            case $said in
              *'(Conflict)'*) printf 'skipped %%s: it has changed since it was read\\n' "$path" ;;
              *'(NotFound)'*' not found'*) printf 'skipped %%s: it is gone already\\n' "$path" ;;
              *) printf 'failed %%s: %%s\\n' "$path" "$(printf %%s "$said" | tr '[:cntrl:]' ' ')" ;;
            esac
          fi &
          started=$((started + 1))
          [ $((started %% 8)) -ne 0 ] || wait
        done
        wait
      } <<'OBJECTS' |
      """;

  private static final String SCRIPT_END =
      """
      OBJECTS
      awk -v all=%d '
        { count[$1]++ }
        $1 == "deleted" { print; fflush(); next }
        { left = left $0 "\\n" }
        END {
          failed = all - count["deleted"] - count["skipped"]
          printf "%%sDeleted %%d, skipped %%d and failed on %%d of %%d objects.\\n", left, count["deleted"], count["skipped"], failed, all
          exit failed > 0
        }'
      }
      """;

  private final ClusterRef cluster;
  private final String kubectl;
  private final String prefix;

  /**
   * {@code --raw} drops the path of a server's URL, such as Rancher's, so that is put before ours.
   */
  DeleteCommands(ClusterRef cluster) {
    this.cluster = cluster;
    Matcher url = ORIGIN_AND_PATH.matcher(cluster.server().orElse(""));
    boolean hasPath = cluster.kubectl().isPresent() && url.matches() && !url.group(2).equals("/");
    kubectl =
        cluster.kubectl().orElse("kubectl")
            + (hasPath ? " " + Shell.quote("--server=" + url.group(1)) : "");
    prefix = hasPath ? url.group(2) : "";
  }

  String of(Deletion deletion) {
    return "echo '%s' | %s delete --raw %s -f -"
        .formatted(
            OPTIONS.formatted(
                policyOf(deletion), deletion.object().uid(), deletion.object().resourceVersion()),
            kubectl,
            Shell.quote(prefix + deletion.path()));
  }

  /** A Job's own default would leave its pods behind. */
  private static String policyOf(Deletion deletion) {
    return deletion.cascades() ? "Background" : "Orphan";
  }

  /**
   * Returns a script that runs every command, eight at a time.
   *
   * @param clusterUid that of the namespace kube-system, by which a cluster is known
   */
  List<String> script(WastePlan plan, Optional<String> clusterUid) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "# Frees %s in %s objects, of which %s go with their owners."
            .formatted(
                Unit.BYTES.format(plan.bytes()),
                Unit.COUNT.format(plan.objects()),
                Unit.COUNT.format(plan.objects() - plan.commands())));
    lines.add("# An object that has changed since it was read is skipped.");
    if (plan.commands() == 0) {
      lines.add("echo 'Deleted 0, skipped 0 and failed on 0 of 0 objects.'");
      return lines;
    }
    boolean aimed = cluster.kubectl().isPresent();
    if (!aimed) {
      lines.add("# Arguments go to kubectl, so that --context NAME chooses the cluster.");
    }
    String program = aimed ? kubectl : "kubectl \"$@\"";
    lines.addAll(
        SCRIPT_START
            .formatted(firstContact(program, clusterUid.filter(uid -> !aimed)), OPTIONS, program)
            .lines()
            .toList());
    for (WastePlan.Row row : plan.rows()) {
      for (Deletion deletion : row.deletions()) {
        InventoryItem object = deletion.object();
        lines.add(
            String.join(
                " ",
                prefix + deletion.path(),
                policyOf(deletion),
                object.uid(),
                object.resourceVersion()));
      }
      if (!row.deletions().isEmpty()) {
        lines.add("wait");
      }
    }
    lines.addAll(SCRIPT_END.formatted(plan.commands()).lines().toList());
    return lines;
  }

  /** One request goes alone, so that a credential plugin logs in once and a mistake shows once. */
  private String firstContact(String program, Optional<String> clusterUid) {
    return clusterUid
        .map(
            uid ->
                """
                found=$(%s get namespace kube-system -o 'jsonpath={.metadata.uid}') || exit 1
                [ "$found" = %s ] || { echo 'kubectl is aimed at another cluster than the one that was read; give this script --context NAME' >&2; exit 1; }\
                """
                    .formatted(program, Shell.quote(uid)))
        .orElse(
            "%s get --raw %s >/dev/null || exit 1"
                .formatted(program, Shell.quote(prefix + "/version")));
  }
}
