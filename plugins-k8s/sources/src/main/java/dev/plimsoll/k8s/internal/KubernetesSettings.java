package dev.plimsoll.k8s.internal;

import dev.plimsoll.k8s.model.Polling;
import dev.plimsoll.spi.Setting;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The plugin's settings. */
public final class KubernetesSettings {
  public static final Setting<List<Path>> KUBECONFIG =
      Setting.of(
              "kubernetes.kubeconfig",
              "Kubeconfig files, separated as in PATH",
              text -> paths(text, File.pathSeparator))
          .withVariable("KUBECONFIG");
  public static final Setting<String> CONTEXT =
      Setting.text("kubernetes.context", "The kubeconfig's context; by default its current one");
  public static final Setting<String> IMPERSONATE =
      Setting.text("kubernetes.as", "A user to impersonate");

  /** Lines, if there are any, so that a name may hold a comma, as one from LDAP does. */
  public static final Setting<List<String>> IMPERSONATE_GROUPS =
      Setting.of(
          "kubernetes.as-group",
          "Groups to impersonate, separated by commas or else by line breaks",
          KubernetesSettings::groups);

  public static final Setting<String> NAMESPACE =
      Setting.of(
          "kubernetes.namespace",
          "The one namespace to read; by default all",
          KubernetesSettings::namespace);
  public static final Setting<Boolean> OWN_NAMESPACE =
      Setting.flag(
          "kubernetes.own-namespace",
          "Without kubernetes.namespace, read only the context's or the pod's own");
  public static final Setting<String> SERVICE_HOST =
      Setting.text("kubernetes.service-host", "Inside a cluster, the API server's host")
          .withVariable("KUBERNETES_SERVICE_HOST");
  public static final Setting<String> SERVICE_PORT =
      Setting.text("kubernetes.service-port", "Inside a cluster, the API server's port")
          .withDefault("443")
          .withVariable("KUBERNETES_SERVICE_PORT");
  public static final Setting<Path> SERVICE_ACCOUNT =
      Setting.path("kubernetes.service-account", "Inside a cluster, the folder with the token")
          .withDefault("/var/run/secrets/kubernetes.io/serviceaccount");
  public static final Setting<String> PROXY =
      Setting.text("kubernetes.proxy", "A proxy, if the kubeconfig names none")
          .withVariable("HTTPS_PROXY")
          .withVariable("https_proxy");
  public static final Setting<String> NO_PROXY =
      Setting.text("kubernetes.no-proxy", "Hosts to reach without the proxy")
          .withVariable("NO_PROXY")
          .withVariable("no_proxy");
  public static final Setting<Duration> WATCH_RENEWAL =
      Setting.duration(
              "kubernetes.watch-renewal",
              "The longest that a watch runs; a silent server is noticed 5s after that")
          .withDefault("20s");

  public static final Setting<Boolean> STORAGE =
      Setting.flag(
          "kubernetes.storage",
          "With no etcd to read, work out storage by listing every object, Secrets included");

  public static final Setting<Long> QUOTA =
      Setting.bytes("kubernetes.quota-bytes", "etcd's quota, which the API server does not tell");

  public static final Setting<String> FALLBACK_NAMESPACE =
      Setting.of(
          "kubernetes.fallback-namespace",
          "Where to look when a type is denied across the cluster; by default the context's",
          KubernetesSettings::namespace);

  public static final Setting<Boolean> NARROW =
      Setting.flag(
          "kubernetes.narrow", "Read only the fallback namespace if pods may not be listed in all");

  public static final List<Setting<?>> ALL =
      List.of(
          KUBECONFIG,
          CONTEXT,
          IMPERSONATE,
          IMPERSONATE_GROUPS,
          NAMESPACE,
          OWN_NAMESPACE,
          SERVICE_HOST,
          SERVICE_PORT,
          SERVICE_ACCOUNT,
          PROXY,
          NO_PROXY,
          WATCH_RENEWAL,
          Polling.INTERVAL,
          STORAGE,
          QUOTA,
          FALLBACK_NAMESPACE,
          NARROW);

  private KubernetesSettings() {}

  public static List<Path> paths(String text, String separator) {
    List<Path> paths =
        Stream.of(text.split(Pattern.quote(separator)))
            .filter(path -> !path.isEmpty())
            .distinct()
            .map(Path::of)
            .toList();
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("names no file");
    }
    return paths;
  }

  private static List<String> groups(String text) {
    List<String> groups =
        Stream.of(text.split(text.contains("\n") ? "\n" : ","))
            .map(String::strip)
            .filter(group -> !group.isEmpty())
            .toList();
    if (groups.isEmpty()) {
      throw new IllegalArgumentException("names no group");
    }
    return groups;
  }

  private static String namespace(String text) {
    if (!text.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
      throw new IllegalArgumentException('"' + text + "\" is not a namespace's name");
    }
    return text;
  }
}
