package dev.plimsoll.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.ListerContract;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "etcdctl"})
class SnapshotListerContractTest extends ListerContract {
  private static final String FOLDER = "/registry/configmaps/shop/";

  private Etcd etcd;
  private Path snapshot;

  @BeforeEach
  void use(Etcd started, @TempDir Path folder) {
    etcd = started;
    snapshot = folder.resolve("snapshot.db");
    etcd.etcdctl("del", "--prefix", FOLDER);
  }

  @Override
  protected Plugin plugin() {
    return new EtcdPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    etcd.etcdctl("snapshot", "save", snapshot.toString());
    return Map.of("etcd.snapshot", snapshot.toString());
  }

  @Override
  protected ResourceKind kind() {
    return ResourceKind.of("", "ConfigMap");
  }

  @Override
  protected String field() {
    return "data.mark";
  }

  @Override
  protected void put(String name, String value) {
    String json =
        """
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "shop", "name": "%s"},
         "data": {"mark": "%s"}}
        """;
    etcd.put((FOLDER + name).getBytes(UTF_8), json.formatted(name, value).getBytes(UTF_8));
  }

  @Override
  protected void delete(String name) {
    etcd.delete(FOLDER + name);
  }

  @Override
  protected void breakCluster() throws IOException {
    Files.delete(snapshot);
  }

  @Override
  protected boolean follows() {
    return false;
  }
}
