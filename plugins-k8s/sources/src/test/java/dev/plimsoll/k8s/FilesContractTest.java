package dev.plimsoll.k8s;

import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Scenes;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ListerContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

class FilesContractTest extends ListerContract {
  @TempDir Path folder;

  @Override
  protected Plugin plugin() {
    return new KubernetesPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of("files.paths", folder.toString());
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
    Hosts.write(
        folder.resolve(name + ".yaml"),
        Scenes.object("v1", "ConfigMap", "name: " + name, "data: {mark: " + value + "}"));
  }

  @Override
  protected void delete(String name) throws IOException {
    Files.delete(folder.resolve(name + ".yaml"));
  }

  @Override
  protected void breakCluster() {
    Hosts.write(folder.resolve("torn.yaml"), "{kind: [");
  }

  @Override
  protected boolean follows() {
    return false;
  }
}
