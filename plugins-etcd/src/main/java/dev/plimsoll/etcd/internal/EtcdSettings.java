package dev.plimsoll.etcd.internal;

import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.storage.KeyLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The plugin's settings. Where etcdctl has a variable for one, that is read too. */
public final class EtcdSettings {
  public static final Setting<List<Endpoint>> ENDPOINTS =
      Setting.of("etcd.endpoints", "Members to read from, separated by commas", Endpoint::parseAll)
          .withVariable("ETCDCTL_ENDPOINTS");
  public static final Setting<Path> CACERT =
      Setting.path("etcd.cacert", "PEM file of the authorities that sign etcd's certificate")
          .withVariable("ETCDCTL_CACERT");
  public static final Setting<Path> CERT =
      Setting.path("etcd.cert", "PEM file of the client's certificate")
          .withVariable("ETCDCTL_CERT");
  public static final Setting<Path> KEY =
      Setting.path("etcd.key", "PEM file of the client's private key").withVariable("ETCDCTL_KEY");
  public static final Setting<String> USER =
      Setting.text("etcd.user", "NAME or NAME:PASSWORD").withVariable("ETCDCTL_USER");
  public static final Setting<String> PASSWORD =
      Setting.text("etcd.password", "The password, if etcd.user has none")
          .withVariable("ETCDCTL_PASSWORD");
  public static final Setting<Duration> DIAL_TIMEOUT =
      Setting.duration(
              "etcd.dial-timeout",
              "How long a member may take to connect, or to answer a heartbeat")
          .withDefault("5s")
          .withVariable("ETCDCTL_DIAL_TIMEOUT");
  public static final Setting<Duration> HEARTBEAT =
      Setting.duration(
              "etcd.heartbeat",
              "How often a watch checks that it is current, and asks for sizes and alarms")
          .withDefault("3s");
  public static final Setting<Boolean> HISTORY =
      Setting.flag("etcd.history", "Read a live etcd's history too, through a snapshot");
  public static final Setting<Path> SNAPSHOT =
      Setting.path("etcd.snapshot", "A snapshot, an archive of one, a data folder, or - for stdin");
  public static final Setting<String> SNAPSHOT_NAME =
      Setting.text("etcd.snapshot-name", "What to call the snapshot, if it is a temporary file");
  public static final Setting<Long> REVISION =
      Setting.of(
          "etcd.revision",
          "The revision at which to read the snapshot; by default its last",
          EtcdSettings::revision);
  public static final Setting<String> SNAPSHOT_NAMESPACE =
      Setting.text(
          "etcd.snapshot-namespace",
          "The one namespace whose objects are listed from the snapshot; by default all");
  public static final Setting<KeyLayout> PREFIX =
      Setting.<KeyLayout>of(
              "etcd.prefix",
              "kube-apiserver's --etcd-prefix; several are separated by commas",
              KubernetesLayout::parse)
          .withDefault("/registry,/kubernetes.io,/openshift.io");
  public static final Setting<Long> QUOTA =
      Setting.bytes("etcd.quota-bytes", "etcd's --quota-backend-bytes; by default etcd is asked");

  public static final List<Setting<?>> ALL =
      List.of(
          ENDPOINTS,
          CACERT,
          CERT,
          KEY,
          USER,
          PASSWORD,
          DIAL_TIMEOUT,
          HEARTBEAT,
          HISTORY,
          SNAPSHOT,
          SNAPSHOT_NAME,
          REVISION,
          SNAPSHOT_NAMESPACE,
          PREFIX,
          QUOTA);

  private EtcdSettings() {}

  private static long revision(String text) {
    if (!text.strip().matches("0*[1-9]\\d{0,17}")) {
      throw new IllegalArgumentException(
          '"' + text + "\" is not a revision, a whole number from 1");
    }
    return Long.parseLong(text.strip());
  }
}
