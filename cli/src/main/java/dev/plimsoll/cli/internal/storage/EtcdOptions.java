package dev.plimsoll.cli.internal.storage;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags that say which etcd to read. Each stands for a setting of the etcd plugin. */
public final class EtcdOptions {
  private static final String KUBEADM_PKI = "/etc/kubernetes/pki/etcd/";

  @Option(
      names = "--endpoints",
      paramLabel = "URLS",
      order = 20,
      description = "Members of a live etcd, separated by commas.")
  private List<String> endpoints = new ArrayList<>();

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      order = 21,
      description = "The authority that signs etcd's certificate.")
  private @Nullable String cacert;

  @Option(
      names = "--cert",
      paramLabel = "FILE",
      order = 22,
      description = "The client's certificate.")
  private @Nullable String cert;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      order = 23,
      description = "The client's private key.")
  private @Nullable String key;

  @Option(
      names = "--etcd-user",
      paramLabel = "NAME[:PASSWORD]",
      order = 24,
      description = "Who to log in as. ETCDCTL_PASSWORD keeps the password off the command line.")
  private @Nullable String user;

  @Option(
      names = "--kubeadm",
      order = 25,
      description = "Use kubeadm's endpoint and certificates, on a control-plane node.")
  private boolean kubeadm;

  @Option(
      names = "--snapshot",
      paramLabel = "FILE",
      order = 26,
      description = "A snapshot, or a member's db file, in place of a live etcd.")
  private @Nullable String snapshot;

  @Option(
      names = "--etcd-prefix",
      paramLabel = "PREFIX",
      scope = ScopeType.INHERIT,
      order = 27,
      description = "kube-apiserver's --etcd-prefix, if not /registry or OpenShift's.")
  private @Nullable String prefix;

  @Option(
      names = "--quota-bytes",
      paramLabel = "SIZE",
      order = 28,
      description = "etcd's quota, such as 8Gi. By default it is read from etcd's metrics.")
  private @Nullable String quota;

  boolean namesSource() {
    return snapshot != null || isLive();
  }

  private boolean isLive() {
    return kubeadm || !endpoints.isEmpty();
  }

  public Plimsoll.Builder applyTo(Plimsoll.Builder builder) {
    if (snapshot != null && isLive()) {
      throw new PlimsollException(INVALID_INPUT, "give either --snapshot or a live etcd, not both");
    }
    Map<String, @Nullable String> settings = new LinkedHashMap<>();
    if (kubeadm) {
      builder
          .set("etcd.endpoints", "https://127.0.0.1:2379")
          .set("etcd.cacert", KUBEADM_PKI + "ca.crt")
          .set("etcd.cert", KUBEADM_PKI + "healthcheck-client.crt")
          .set("etcd.key", KUBEADM_PKI + "healthcheck-client.key");
    }
    // A source named by a flag beats one that the environment or a file describes.
    settings.put("storage.provider", snapshot != null ? "etcd-snapshot" : isLive() ? "etcd" : null);
    settings.put("etcd.endpoints", endpoints.isEmpty() ? null : String.join(",", endpoints));
    settings.put("etcd.cacert", cacert);
    settings.put("etcd.cert", cert);
    settings.put("etcd.key", key);
    settings.put("etcd.user", user);
    settings.put("etcd.snapshot", snapshot);
    settings.put("etcd.prefix", prefix);
    settings.put("etcd.quota-bytes", quota);

    return RootCommand.setGiven(builder, settings);
  }
}
