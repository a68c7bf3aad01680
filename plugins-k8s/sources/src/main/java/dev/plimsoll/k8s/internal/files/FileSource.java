package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.toolkit.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A cluster as files describe it. They are read in full on first use, and never again. */
public final class FileSource implements ListerSource {
  /** The paths are lines if there are any, so that a name may hold a comma. */
  private static final Setting<List<Path>> PATHS =
      Setting.of(
          "files.paths",
          "Dumps, manifests, archives, folders of them or -, separated by commas",
          text -> KubernetesSettings.paths(text, text.contains("\n") ? "\n" : ","));

  private static final Setting<Boolean> RECURSIVE =
      Setting.flag("files.recursive", "Read folders and archives within folders too");
  private static final Setting<Boolean> LIVE =
      Setting.flag("files.live", "Lay the files over the cluster, in place of reading them alone");
  private static final Setting<String> NAME =
      Setting.text(
          "files.name", "What to call the first of files.paths, if it is a temporary file");

  public static final List<Setting<?>> SETTINGS = List.of(PATHS, RECURSIVE, LIVE, NAME);

  /** Files outrank a kubeconfig, since nearly everybody has one of those without having asked. */
  private static final int PRIORITY = 10;

  private final Settings settings;
  private final Optional<String> namespace;
  private final Threads threads = Threads.pool("kubernetes");
  private final FutureTask<Dump> dump = new FutureTask<>(this::read);
  private volatile @Nullable Listers beneath;

  private FileSource(Settings settings) {
    this.settings = settings;
    namespace = settings.find(KubernetesSettings.NAMESPACE);
  }

  /** Takes what turns files into a preview of applying them, for when they lie over a cluster. */
  public static List<ListerProvider> providers(
      BiFunction<ListerSource, Settings, ListerSource> preview) {
    return List.of(
        ListerProvider.of("files", PRIORITY, settings -> of(settings, false)),
        ListerProvider.overlay(
            "files-overlay",
            PRIORITY,
            settings -> of(settings, true).map(files -> preview.apply(files, settings))));
  }

  private static Optional<ListerSource> of(Settings settings, boolean overlay) {
    return settings
        .find(PATHS)
        .filter(paths -> settings.get(LIVE) == overlay)
        .map(paths -> new FileSource(settings));
  }

  @Override
  public ClusterRef cluster() {
    return ClusterRef.RECORDED;
  }

  @Override
  public void layOver(Listers cluster) {
    beneath = cluster;
  }

  /** An object without a namespace goes where {@code kubectl apply} would put it. */
  @Override
  public String defaultNamespace() {
    return namespace
        .or(() -> settings.find(KubernetesSettings.FALLBACK_NAMESPACE))
        .or(() -> Optional.ofNullable(beneath).map(Listers::defaultNamespace))
        .orElse("default");
  }

  @Override
  public Coverage coverage() {
    Coverage coverage = Coverage.EXCERPT.withNamespaces(namespace.map(Set::of).orElse(Set.of()));
    for (String gap : dump().gaps()) {
      coverage = coverage.withGap(gap);
    }
    return coverage;
  }

  @Override
  public List<ResourceType> types() {
    return List.copyOf(dump().types().all());
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return dump().types().find(kind).map(ResourceType.class::cast);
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
        sink::failed,
        () -> {
          ListerSink.Relist relist = sink.relist();
          read.list(kind, fields, namespace, beneath == null, relist);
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
    List<Path> paths = settings.get(PATHS);
    Map<Path, String> names =
        settings.find(NAME).map(name -> Map.of(paths.get(0), name)).orElse(Map.of());
    return DumpReader.read(paths, names, settings.get(RECURSIVE), defaultNamespace());
  }

  @Override
  public void close() {
    threads.close();
  }
}
