package dev.plimsoll.k8s.internal.files;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** A cluster as files describe it. They are read in full on first use, and never again. */
public final class FileSource implements ListerSource {
  private static final Logger LOG = System.getLogger(FileSource.class.getName());

  /** The paths are lines if there are any, so that a name may hold a comma. */
  private static final Setting<List<Path>> PATHS =
      Setting.of(
          "files.paths",
          "Dumps, manifests, folders of them or -, separated by commas",
          text -> KubernetesSettings.paths(text, text.contains("\n") ? "\n" : ","));

  private static final Setting<Boolean> RECURSIVE =
      Setting.flag("files.recursive", "Read folders within folders too");
  private static final Setting<Boolean> LIVE =
      Setting.flag("files.live", "Lay the files over the cluster, in place of reading them alone");
  public static final List<Setting<?>> SETTINGS = List.of(PATHS, RECURSIVE, LIVE);

  /** Files outrank a kubeconfig, since nearly everybody has one of those without having asked. */
  private static final int PRIORITY = 10;

  private final Settings settings;
  private final Optional<String> namespace;
  private final Threads threads = new Threads();
  private final FutureTask<Dump> dump = new FutureTask<>(this::read);

  private FileSource(Settings settings) {
    this.settings = settings;
    namespace = settings.find(KubernetesSettings.NAMESPACE);
  }

  public static List<ListerProvider> providers() {
    return List.of(
        ListerProvider.of("files", PRIORITY, settings -> of(settings, false)),
        ListerProvider.overlay("files-overlay", PRIORITY, settings -> of(settings, true)));
  }

  private static Optional<ListerSource> of(Settings settings, boolean overlay) {
    return settings
        .find(PATHS)
        .filter(paths -> settings.get(LIVE) == overlay)
        .map(paths -> new FileSource(settings));
  }

  @Override
  public Coverage coverage() {
    return Coverage.EXCERPT.withNamespaces(namespace.map(Set::of).orElse(Set.of()));
  }

  static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  @Override
  public List<ResourceType> types() {
    return List.copyOf(dump().types);
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return Optional.ofNullable(dump().byKind.get(kind));
  }

  @Override
  public Optional<String> namespace() {
    return namespace;
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    // Read on the caller's thread: a lister's own is interrupted when a wider one replaces it.
    Dump read = dump();
    return threads.start(
        sink,
        () -> {
          ListerSink.Relist relist = sink.relist();
          read.list(kind, fields, namespace, relist);
          relist.commit();
        });
  }

  /** The first caller reads, and the others wait for its result. */
  private Dump dump() {
    dump.run();
    try {
      return dump.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  private Dump read() {
    return Dump.read(settings.get(PATHS).stream().flatMap(path -> filesAt(path).stream()).toList());
  }

  private List<Path> filesAt(Path path) {
    if (isStandardInput(path) || !Files.isDirectory(path)) {
      return List.of(path);
    }
    boolean recursive = settings.get(RECURSIVE);
    try (Stream<Path> tree =
        Files.walk(path, recursive ? Integer.MAX_VALUE : 1, FileVisitOption.FOLLOW_LINKS)) {
      // Hidden entries are editors' and tools' own, such as .git and ._pod.yaml.
      List<Path> entries =
          tree.skip(1)
              .filter(
                  entry ->
                      !(File.separator + path.relativize(entry)).contains(File.separator + "."))
              .sorted()
              .toList();
      if (!recursive && entries.stream().anyMatch(Files::isDirectory)) {
        LOG.log(Level.WARNING, "the folders within " + path + " are not read without -R");
      }
      List<Path> files =
          entries.stream()
              .filter(
                  entry ->
                      entry.toString().matches("(?is).*\\.(ya?ml|json)")
                          && !Files.isDirectory(entry))
              .toList();
      if (files.isEmpty()) {
        throw new PlimsollException(
            INVALID_INPUT, "there are no .yaml, .yml or .json files in " + path);
      }
      return files;
    } catch (IOException e) {
      throw Dump.cannotRead(path.toString(), e);
    } catch (UncheckedIOException e) {
      throw Dump.cannotRead(path.toString(), requireNonNull(e.getCause()));
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
