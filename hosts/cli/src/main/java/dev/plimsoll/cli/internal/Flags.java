package dev.plimsoll.cli.internal;

import dev.plimsoll.spi.report.Option;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The flags that commands share. Most stand for a setting, and mean just what it does. */
final class Flags {
  static final Flag HELP = Flag.of("-h --help", "Show this help.");
  static final Flag VERSION = Flag.of("-V --version", "Print the version.");
  static final Flag VERBOSE = Flag.of("-v --verbose", "Show retries and stack traces.");
  static final Flag PLUGIN_DIR =
      Flag.of("--plugin-dir DIR", "More plugins: each jar, or folder of jars, in DIR. Repeatable.");
  static final List<Flag> ALWAYS = List.of(PLUGIN_DIR, VERBOSE, HELP, VERSION);

  static final Flag CONFIG = Flag.of("--config FILE", "Settings, as YAML, JSON or .properties.");
  static final Flag SET =
      Flag.of("--set KEY=VALUE", "A setting; `plimsoll plugins` lists them. Repeatable.");
  static final Flag REQUEST_TIMEOUT =
      Flag.of(
          "--request-timeout DURATION",
          "How long one call to a server may take (30s).",
          "request-timeout");
  static final List<Flag> SETTINGS = List.of(CONFIG, SET, REQUEST_TIMEOUT);

  static final Flag NAMESPACE = Flag.of(Option.NAMESPACE);
  static final Flag ALL_NAMESPACES =
      Flag.of("-A --all-namespaces", "Every namespace, whatever the context and the settings say.");

  static final Flag FILENAME =
      Flag.of(
          "-f --filename FILE|DIR|-",
          "Dumps or manifests, in place of a live cluster. Repeatable.",
          "files.paths");
  static final Flag RECURSIVE =
      Flag.of("-R --recursive", "With -f, read folders within folders too.", "files.recursive");
  static final Flag LIVE =
      Flag.of("--live", "With -f, lay the files over the cluster of the kubeconfig.", "files.live");
  static final List<Flag> FILES = List.of(FILENAME, RECURSIVE, LIVE);

  static final Flag KUBECONFIG =
      Flag.of("--kubeconfig FILE", "The kubeconfig to use.", "kubernetes.kubeconfig");
  static final Flag CONTEXT =
      Flag.of("--context NAME", "The kubeconfig's context to use.", "kubernetes.context");
  static final Flag AS = Flag.of("--as USER", "A user to impersonate.", "kubernetes.as");
  static final Flag AS_GROUP =
      Flag.of("--as-group GROUP", "A group of that user's. Repeatable.", "kubernetes.as-group");
  static final List<Flag> API_SERVER = List.of(KUBECONFIG, CONTEXT, AS, AS_GROUP);

  static final Flag ENDPOINTS =
      Flag.of("--endpoints URLS", "Members of a live etcd, separated by commas.", "etcd.endpoints");
  static final Flag KUBEADM =
      Flag.of("--kubeadm", "Use kubeadm's endpoint and certificates, on a control-plane node.");
  static final Flag SNAPSHOT =
      Flag.of(
          "--snapshot FILE|DIR|-",
          "An etcd snapshot, packed or not, or a data folder, in place of a live cluster.",
          "etcd.snapshot");
  static final Flag REVISION =
      Flag.of(
          "--revision N",
          "With --snapshot, the cluster as it was at this revision.",
          "etcd.revision");
  static final List<Flag> ETCD_LOGIN =
      List.of(
          Flag.of("--cacert FILE", "The authority that signs etcd's certificate.", "etcd.cacert"),
          Flag.of("--cert FILE", "The client's certificate.", "etcd.cert"),
          Flag.of("--key FILE", "The client's private key.", "etcd.key"),
          Flag.of(
              "--etcd-user NAME[:PASSWORD]",
              "Who to log in as. ETCDCTL_PASSWORD keeps the password off the command line.",
              "etcd.user"));
  static final Flag ETCD_PREFIX =
      Flag.of(
          "--etcd-prefix PREFIX",
          "kube-apiserver's --etcd-prefix, if not /registry or OpenShift's.",
          "etcd.prefix");
  static final Flag QUOTA =
      Flag.of(
          "--quota-bytes SIZE",
          "etcd's quota, such as 8Gi. By default a live etcd is asked.",
          "etcd.quota-bytes",
          "kubernetes.quota-bytes");
  static final List<Flag> SNAPSHOTS = List.of(SNAPSHOT, REVISION, ETCD_PREFIX);
  static final List<Flag> ETCD =
      concat(List.of(ENDPOINTS, KUBEADM), ETCD_LOGIN, SNAPSHOTS, List.of(QUOTA));

  private Flags() {}

  @SafeVarargs
  static List<Flag> concat(List<Flag>... groups) {
    Set<Flag> all = new LinkedHashSet<>();
    for (List<Flag> group : groups) {
      all.addAll(group);
    }
    return List.copyOf(all);
  }
}
