package dev.plimsoll.cli.internal.cluster;

import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.core.Plimsoll;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which cluster to read. Each stands for a setting of the kubernetes plugin. */
public final class ClusterOptions {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE|DIR|-",
      order = 23,
      description = "Dumps or manifests, in place of a live cluster. Repeatable.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = {"-R", "--recursive"},
      order = 24,
      description = "With -f, read folders within folders too.")
  private boolean recursive;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      order = 25,
      description = "The kubeconfig to use.")
  private @Nullable String kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      order = 26,
      description = "The kubeconfig's context to use.")
  private @Nullable String context;

  @Option(names = "--as", paramLabel = "USER", order = 27, description = "A user to impersonate.")
  private @Nullable String impersonate;

  public boolean isOffline() {
    return !files.isEmpty();
  }

  public Plimsoll.Builder applyTo(Plimsoll.Builder builder) {
    Map<String, @Nullable String> flags = new LinkedHashMap<>();
    flags.put(
        "lister.provider", !files.isEmpty() ? "files" : kubeconfig != null ? "kubernetes" : null);
    flags.put("files.paths", files.isEmpty() ? null : String.join("\n", files) + "\n");
    flags.put("files.recursive", recursive ? "true" : null);
    flags.put("kubernetes.kubeconfig", kubeconfig);
    flags.put("kubernetes.context", context);
    flags.put("kubernetes.as", impersonate);
    return RootCommand.setGiven(builder, flags);
  }
}
