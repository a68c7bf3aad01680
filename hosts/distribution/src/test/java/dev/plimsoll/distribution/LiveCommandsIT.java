package dev.plimsoll.distribution;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The standalone archive against real servers, over TLS with RSA and EC keys. So it shows that the
 * runtime and the class path lack nothing, and it is where {@code live.classlist} comes from.
 */
@RealServers({"etcd", "etcdctl", "kube-apiserver", "kube-controller-manager", "kubectl", "openssl"})
@Tag("rewrites")
class LiveCommandsIT {
  private static final Path LIST = Path.of("src/main/home/lib/live.classlist");

  private final Machine machine;
  private final Path plimsoll;
  private final Path records;

  LiveCommandsIT(@TempDir Path folder) throws IOException {
    machine = Machine.in(folder).with("PLIMSOLL_CDS", "wait");
    plimsoll = machine.install(Archive.STANDALONE, "plimsoll");
    records = machine.root().resolve("home");
  }

  @Test
  void theyAnswerAndLoadTheirClassesFromTheArchive() throws IOException {
    machine.certify("server", "rsa:2048");
    machine.certify("client", "ec", "-pkeyopt", "ec_paramgen_curve:P-256");
    try (Etcd plain = Etcd.builder().start();
        Etcd guarded =
            Etcd.builder()
                .mutualTls(file("server.crt"), file("server.key"), file("client.crt"))
                .start();
        ApiServer api = ApiServer.start(plain, "--client-ca-file=" + file("client.crt"))) {
      Sample.applyTo(api);
      readStorage(guarded);
      readCluster(api);
      readBackup(plain);
      serve(plain);
    }

    if (Boolean.getBoolean("rewrite")) {
      recording("demo").run(plimsoll, "demo").quietly();
      Files.write(LIST, loadedBeyondTheDemo());
    } else {
      assertThat(recorded(".log"))
          .isNotEmpty()
          .allSatisfy(
              log ->
                  assertThat(sharedFraction(log))
                      .as(
                          "the share of classes from the archive; CONTRIBUTING.md says how to renew"
                              + " "
                              + LIST)
                      .isGreaterThan(0.8));
    }
  }

  private void readStorage(Etcd etcd) {
    etcd.put("/registry/pods/shop/web", 1234);
    List<String> live =
        List.of(
            "--endpoints=" + etcd.endpoint(),
            "--cacert=server.crt",
            "--cert=client.crt",
            "--key=client.key");
    assertThat(
            recording("storage")
                .run(plimsoll, "storage", live, "-o", "json")
                .json()
                .at("/totals/valueBytes")
                .asLong())
        .isEqualTo(1234);
    assertThat(
            recording("history").run(plimsoll, "storage", live, "--history", "-o", "csv").quietly())
        .contains("1234");

    etcd.etcdctl("snapshot", "save", file("snapshot.db").toString());
    machine.administer("chmod", "a+r", "snapshot.db");
    assertThat(
            recording("snapshot")
                .run(plimsoll, "storage", "--snapshot=snapshot.db", "-o", "yaml")
                .quietly())
        .contains("valueBytes: 1234");
  }

  private void readCluster(ApiServer api) throws IOException {
    machine.write("authority.crt", Files.readString(api.authority()));
    machine.write(
        "home/.kube/config",
        """
        current-context: test
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: ../../authority.crt}}]
        users: [{name: test, user: {client-certificate: ../../client.crt, client-key: ../../client.key}}]
        contexts: [{name: test, context: {cluster: test, user: test, namespace: shop}}]
        """
            .formatted(api.url()));

    assertThat(recording("nodes").run(plimsoll, "nodes", "--usage=declared").quietly())
        .contains("node-gpu");
    assertThat(recording("replicas").run(plimsoll, "replicas").quietly()).contains("Rollout");
    assertThat(recording("explain").run(plimsoll, "vpa", "explain", "deploy/checkout").quietly())
        .contains("0.75 / 1.5");
    assertThat(recording("check").run(plimsoll, "check").out()).contains("TargetMissing");
    Outcome audit = recording("audit").run(plimsoll, "vpa", "audit", "-A");
    assertThat(audit.out()).contains("TargetMissing");
    assertThat(audit.status()).isOne();
  }

  private void readBackup(Etcd etcd) {
    etcd.etcdctl("snapshot", "save", file("cluster.db").toString());
    machine.administer("chmod", "a+r", "cluster.db");
    assertThat(
            recording("backup")
                .run(plimsoll, "nodes", "--snapshot=cluster.db", "-o", "json")
                .quietly())
        .contains("node-gpu");
  }

  private void serve(Etcd etcd) {
    try (Served served =
        new Served(
            recording("serve")
                .start(
                    plimsoll,
                    "serve",
                    "--endpoints=" + etcd.endpoint(),
                    Served.ON_LOOPBACK,
                    "--http-bind-address=127.0.0.1:0",
                    "--broker-server-cert=server.crt",
                    "--broker-server-key=server.key"))) {
      served.get("health", "/readyz");
      assertThat(served.get("metrics", "/metrics"))
          .contains("plimsoll_storage_objects", "plimsoll_node_pods");
      assertThat(served.get("http", "/")).contains("<html");
      assertThat(served.running().stop().status()).isZero();
    }
  }

  private Path file(String name) {
    return machine.root().resolve(name);
  }

  private Machine recording(String name) {
    Path record = records.resolve(name);
    return Boolean.getBoolean("rewrite")
        ? machine
            .with("PLIMSOLL_CDS", "off")
            .with("JAVA_OPTS", "-XX:DumpLoadedClassList=" + record + ".classlist")
        : machine.with("JAVA_OPTS", "-Xlog:class+load:file=" + record + ".log");
  }

  private List<Path> recorded(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(records)) {
      return files.filter(file -> file.toString().endsWith(suffix)).toList();
    }
  }

  private static double sharedFraction(Path log) throws IOException {
    List<String> loads = Files.readAllLines(log);
    return (double) loads.stream().filter(load -> load.contains("shared objects file")).count()
        / loads.size();
  }

  private Set<String> loadedBeyondTheDemo() throws IOException {
    Set<String> entries = new TreeSet<>();
    for (Path list : recorded(".classlist")) {
      entries.addAll(portableEntries(list));
    }
    entries.removeAll(portableEntries(records.resolve("demo.classlist")));
    return entries;
  }

  /** Classes and lambdas. The other entries mean something only to the JDK that wrote them. */
  private static Set<String> portableEntries(Path list) throws IOException {
    return Files.readAllLines(list).stream()
        .filter(line -> line.matches("(\\w|@lambda-proxy ).*") && !line.contains(" source: "))
        .map(line -> line.replaceFirst(" id: .*", ""))
        .collect(toSet());
  }
}
