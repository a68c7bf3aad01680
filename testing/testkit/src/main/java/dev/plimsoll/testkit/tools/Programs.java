package dev.plimsoll.testkit.tools;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the servers and their clients, installing them if it must and can. */
public final class Programs {
  private static final Logger LOG = System.getLogger(Programs.class.getName());
  private static final Optional<String> CHOSEN_KUBERNETES =
      Optional.ofNullable(System.getenv("KUBERNETES_TEST_VERSION"))
          .filter(version -> !version.isEmpty());
  private static final String KUBERNETES = CHOSEN_KUBERNETES.orElse("1.34.3");
  private static final List<String> PACKAGES =
      List.of(
          "etcd=3.4.16",
          "kubernetes-server=" + KUBERNETES,
          "kubernetes-client=" + KUBERNETES,
          "kubernetes-helm");

  private static final Map<String, String> SERVER_OF =
      Map.of("etcdctl", "etcd", "kubectl", "kube-apiserver");

  private Programs() {}

  /**
   * A client that is installed beside its server comes first, since their versions match. When a
   * version of Kubernetes is chosen, no other that the machine has can take its place.
   */
  public static Optional<Path> find(String name) {
    if (CHOSEN_KUBERNETES.isPresent() && name.startsWith("kube")) {
      return installed(name);
    }
    return Optional.ofNullable(SERVER_OF.get(name))
        .flatMap(Programs::find)
        .map(server -> server.resolveSibling(name))
        .filter(Files::isExecutable)
        .or(() -> in(System.getenv("KUBEBUILDER_ASSETS"), name))
        .or(() -> in(System.getenv("PATH"), name))
        .or(() -> installed(name));
  }

  private static boolean isFetched(String name) {
    return name.startsWith("etcd") || name.startsWith("kube") || name.equals("helm");
  }

  private static Optional<Path> installed(String name) {
    return Installed.FOLDER.flatMap(folder -> in(folder.toString(), name));
  }

  public static String require(String name) {
    return find(name).orElseThrow(() -> new IllegalStateException(howToGet(name))).toString();
  }

  /** Says how to get a program. Only those of etcd, Kubernetes and Helm can be fetched. */
  public static String howToGet(String name) {
    return "cannot find "
        + name
        + (isFetched(name)
            ? "; add it to PATH or KUBEBUILDER_ASSETS, or install micromamba, mamba or conda to"
                + " have it fetched"
            : "; install it so that it is on PATH under that name, on Debian with `apt-get install "
                + (name.equals("promtool") ? "prometheus" : name)
                + "`");
  }

  private static Optional<Path> in(@Nullable String folders, String name) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(requireNonNullElse(folders, ""))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Installs on first use, and once. */
  private static final class Installed {
    static final Optional<Path> FOLDER = install();

    private static Optional<Path> install() {
      Path cache =
          Path.of(
              requireNonNullElse(
                  System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache"),
              "plimsoll");
      Path prefix = cache.resolve("servers-" + Integer.toHexString(PACKAGES.hashCode()));
      Path done = prefix.resolve("installed");
      if (Files.exists(done)) {
        return Optional.of(prefix.resolve("bin"));
      }
      Optional<Path> installer =
          Stream.of("micromamba", "mamba", "conda")
              .flatMap(name -> in(System.getenv("PATH"), name).stream())
              .findFirst();
      if (installer.isEmpty()) {
        return Optional.empty();
      }
      try (FileChannel lock =
          FileChannel.open(
              Files.createDirectories(cache).resolve("lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE)) {
        lock.lock(); // Builds may run side by side.
        if (!Files.exists(done)) {
          Scratch.delete(prefix);
          List<String> command =
              new ArrayList<>(
                  List.of(
                      installer.get().toString(), "create", "-y", "-q", "-p", prefix.toString()));
          command.addAll(List.of("--override-channels", "-c", "conda-forge"));
          command.addAll(PACKAGES);
          Child.run(command, "", Duration.ofMinutes(20));
          Files.createFile(done);
        }
        return Optional.of(prefix.resolve("bin"));
      } catch (IOException | IllegalStateException e) {
        LOG.log(Level.WARNING, "could not install " + PACKAGES, e);
        return Optional.empty();
      }
    }
  }
}
