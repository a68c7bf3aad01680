package dev.plimsoll.cli.internal.cluster;

import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.cli.internal.Subcommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.LabelSelector;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that reads a cluster's objects, and the flags that say which. */
public abstract class ClusterCommand extends Subcommand {
  private static final String HOW_TO_GIVE_A_SOURCE =
      """
      Say which cluster to read:
        --kubeconfig FILE   a live one (or KUBECONFIG, ~/.kube/config, or a pod's own credentials)
        -f FILE|DIR|-       dumps or manifests
      or try `plimsoll demo`.\
      """;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      order = 20,
      description = "Only this namespace.")
  private @Nullable String namespace;

  @Option(
      names = {"-A", "--all-namespaces"},
      order = 21,
      description = "Every namespace, in place of the context's own.")
  private boolean allNamespaces;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      order = 22,
      description = "Only what has these labels.")
  private String selector = "";

  @Mixin private final ClusterOptions source = new ClusterOptions();

  /** Adds the command's own settings, and the questions that it will ask. */
  protected abstract Plimsoll.Builder prepare(Plimsoll.Builder builder);

  /** Prints the answer and returns the exit status. */
  protected abstract int run(Cluster cluster);

  /** Returns whether a live cluster is read in every namespace even without {@code -A}. */
  protected boolean spansNamespaces() {
    return false;
  }

  @Override
  public final Integer call() {
    LabelSelector labels;
    try {
      labels = LabelSelector.parse(selector);
    } catch (IllegalArgumentException e) {
      throw misuse("-l: " + e.getMessage());
    }
    try (Plimsoll plimsoll = start()) {
      requireSource(plimsoll);
      root().terminal().progress("Reading the cluster...");
      return run(new Cluster(plimsoll, labels, source.isOffline()));
    } finally {
      root().terminal().progress("");
    }
  }

  private Plimsoll start() {
    Map<String, @Nullable String> flags = new LinkedHashMap<>();
    flags.put("follow", "false");
    flags.put("storage.provider", "none");
    flags.put("kubernetes.namespace", allNamespaces || "".equals(namespace) ? null : namespace);
    flags.put("kubernetes.own-namespace", String.valueOf(!allNamespaces && !spansNamespaces()));
    return prepare(RootCommand.setGiven(source.applyTo(root().builder()), flags)).start();
  }

  private static void requireSource(Plimsoll plimsoll) {
    try {
      plimsoll.listers();
    } catch (PlimsollException e) {
      throw new PlimsollException(e.code(), e.getMessage() + "\n" + HOW_TO_GIVE_A_SOURCE, e);
    }
  }
}
