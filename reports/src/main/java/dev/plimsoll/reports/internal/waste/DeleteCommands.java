package dev.plimsoll.reports.internal.waste;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.storage.KeyPlace;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Spells the kubectl commands that delete objects by name.
 *
 * @param kubectl the program, with the flags that aim it at the cluster that was read
 */
record DeleteCommands(String kubectl) {
  private static final int NAMES_A_COMMAND = 100;

  /**
   * A cluster that was named by a flag may not be kubectl's current one, which the commands must
   * not touch.
   */
  static DeleteCommands aimedBy(Arguments arguments, ReportContext context) {
    if (arguments.isRemote() || !context.storage().status().name().equals("kubernetes")) {
      return new DeleteCommands("kubectl");
    }
    Optional<String> kubeconfig =
        context
            .settings()
            .find(Setting.text("kubernetes.kubeconfig", ""))
            .filter(
                paths ->
                    !paths.contains(File.pathSeparator)
                        && !Path.of(paths).endsWith(Path.of(".kube", "config")));
    Optional<String> named = context.settings().find(Setting.text("kubernetes.context", ""));
    return new DeleteCommands(
        "kubectl"
            + kubeconfig.map(path -> " --kubeconfig " + quote(path)).orElse("")
            + named.map(name -> " --context " + quote(name)).orElse(""));
  }

  List<String> of(KeyPlace place, List<String> names) {
    String resource =
        place.resource().matches("[a-z][a-z0-9.-]*") ? place.resource() : quote(place.resource());
    String start =
        kubectl
            + " delete "
            + resource
            + (place.namespace().isEmpty() ? "" : " -n " + quote(place.namespace()))
            + " --ignore-not-found ";
    // Some kinds allow a name that kubectl would take for a flag, such as --all.
    return Lists.partition(names, NAMES_A_COMMAND).stream()
        .map(
            some ->
                start
                    + (some.stream().anyMatch(name -> name.startsWith("-")) ? "-- " : "")
                    + some.stream().map(DeleteCommands::quote).collect(joining(" ")))
        .toList();
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
