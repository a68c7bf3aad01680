package dev.plimsoll.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.core.internal.assembly.Assembly;
import dev.plimsoll.core.internal.assembly.Blueprint;
import dev.plimsoll.core.internal.assembly.CoreModule;
import dev.plimsoll.core.internal.guard.GuardedPlugin;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.core.internal.settings.SettingLayers;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.StorageSink;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A running picture of one cluster. It is thread-safe, and shares nothing with other instances.
 *
 * <pre>{@code
 * try (Plimsoll plimsoll =
 *     Plimsoll.builder().discoverPlugins().set("etcd.endpoints", url).start()) {
 *   long average = plimsoll.storage().of("pods").averageBytes();
 * }
 * }</pre>
 */
public final class Plimsoll implements Resolvers, AutoCloseable {
  private final Assembly assembly;

  private Plimsoll(Assembly assembly) {
    this.assembly = assembly;
  }

  /** Returns a builder with no plugins and no settings. */
  public static Builder builder() {
    return new Builder(List.of());
  }

  /** Returns the plugins, sorted by name. */
  public List<LoadedPlugin> plugins() {
    return assembly.plugins();
  }

  /** Returns the settings that belong to no plugin. */
  public static List<Setting<?>> coreSettings() {
    return CoreSettings.ALL;
  }

  /**
   * Returns what the key-value store holds.
   *
   * @throws PlimsollException if no storage source is configured
   */
  public Storage storage() {
    return assembly.storage().reader();
  }

  /**
   * Returns where the host reports its own lists and watches.
   *
   * @throws IllegalStateException unless built with {@link Builder#feedStorage}
   */
  public StorageSink storageSink() {
    return assembly.storage().hostFeed();
  }

  /**
   * Returns the cluster's objects. Nothing is listed until it is read.
   *
   * @throws PlimsollException if no lister source is configured
   */
  public Listers listers() {
    return assembly.resolvers().listers();
  }

  @Override
  public <A> Resolution<A> resolve(Question<A> question) {
    return assembly.resolvers().resolve(question);
  }

  /**
   * Returns what answers as if the cluster had these objects, each in place of any of its kind and
   * name. Nobody else sees them. If one cannot be understood, each answer is {@link
   * dev.plimsoll.spi.resolver.Reason#MALFORMED}.
   *
   * <pre>{@code
   * GivenObject pod = KubernetesPlugin.objectOf(json).inNamespace(namespace);
   * Resolution<ObjectRef> vpa = plimsoll.given(pod).resolve(new AutoscalerOf(pod.ref()));
   * }</pre>
   */
  public Resolvers given(GivenObject... objects) {
    return assembly.given(List.of(objects));
  }

  /**
   * Tells a callback the answer to a question, and then each one whose answer or reasons are not
   * equal to the last. The question is asked again when an object that it read changes, and at each
   * {@code watch.resync}, since it may also rest on the time, on usage or on storage.
   *
   * <pre>{@code
   * Subscription watch = plimsoll.watch(new ReplicasOf(web), scale -> queue.add(web));
   * }</pre>
   *
   * <p>The calls come one at a time, on a thread that nothing else needs. So the callback may
   * block, and then skips to the newest answer. What it throws is logged, and the watch goes on.
   * Closing this instance interrupts it.
   *
   * @return what ends the watch; a call that is under way may finish
   * @throws PlimsollException if this instance is closed
   */
  public <A> Subscription watch(Question<A> question, Consumer<Resolution<A>> callback) {
    return assembly.watches().watch(requireNonNull(question), requireNonNull(callback));
  }

  /** Returns the metadata of each node's pods and of what they belong to. It starts when used. */
  public MetadataFeed feed() {
    return assembly.feed();
  }

  /** Returns the plugins' reports, and the way to run one. */
  public Reports reports() {
    return assembly.reports();
  }

  /** Closes every source, newest first, and then the plugins' jars. Closing again does nothing. */
  @Override
  public void close() {
    assembly.close();
  }

  /**
   * Collects plugins and settings. Whatever the order of calls, {@link #set} beats {@link
   * #environment}, which beats {@link #defaults}.
   */
  public static final class Builder {
    private final List<Plugin> plugins = new ArrayList<>();
    private final Set<ClassLoader> loaders = new LinkedHashSet<>();
    private final Set<Path> directories = new LinkedHashSet<>();
    private final Map<String, String> explicit = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final Map<String, String> defaults = new LinkedHashMap<>();
    private final Set<Class<?>> questions = new LinkedHashSet<>();
    private @Nullable KeyLayout hostLayout;

    private final Set<String> unset = new HashSet<>();
    private final List<GuardedPlugin> loaded;
    private Clock clock = Clock.systemUTC();

    Builder(List<GuardedPlugin> loaded) {
      this.loaded = loaded;
    }

    /** Adds the plugins that {@link ServiceLoader} finds on the class path. */
    public Builder discoverPlugins() {
      ClassLoader context = Thread.currentThread().getContextClassLoader();
      return discoverPlugins(requireNonNullElse(context, Plimsoll.class.getClassLoader()));
    }

    /** Adds the plugins that {@link ServiceLoader} finds through a class loader. */
    public Builder discoverPlugins(ClassLoader loader) {
      loaders.add(requireNonNull(loader));
      return this;
    }

    /**
     * Adds each jar, and each folder of jars, in a directory as a plugin; given a jar, adds that.
     * Each has a class loader of its own, named by its path, which shares only the JDK, the SPI and
     * {@code plimsoll-api-k8s} with the host. A directory with no plugin fails the start.
     */
    public Builder pluginDirectory(Path directory) {
      if (directory.toString().isEmpty()) {
        throw new PlimsollException(
            PlimsollException.Code.INVALID_PLUGIN, "a plugin path is empty");
      }
      directories.add(directory);
      return this;
    }

    /** Adds one plugin, in place of any of the same class that is discovered. */
    public Builder plugin(Plugin plugin) {
      plugins.add(requireNonNull(plugin));
      return this;
    }

    /** Sets a setting, spelled as a user would. */
    public Builder set(String name, String value) {
      explicit.put(requireNonNull(name), requireNonNull(value));
      return this;
    }

    /**
     * Leaves a setting at its declared default, whatever the environment and {@link #defaults} say.
     */
    public Builder unset(String name) {
      explicit.remove(name);
      unset.add(requireNonNull(name));
      return this;
    }

    /** Sets the clock that rules and rates go by. By default it is the system's. */
    public Builder clock(Clock other) {
      clock = requireNonNull(other);
      return this;
    }

    /** Reads settings from these variables. The process's own are read only if passed here. */
    public Builder environment(Map<String, String> variables) {
      environment.putAll(variables);
      return this;
    }

    /** Adds settings that everything else overrides, such as those from a file. */
    public Builder defaults(Map<String, String> settings) {
      defaults.putAll(settings);
      return this;
    }

    /**
     * Says that a type of question will be asked, so that its resolvers declare their fields before
     * anything is listed. Without this a question still works, but may cause a second list.
     */
    public Builder expect(Class<? extends Question<?>> question) {
      questions.add(question);
      return this;
    }

    /**
     * Has the host, not a plugin, report on storage, through {@link Plimsoll#storageSink}. The
     * picture starts empty, and counts as current until the host says otherwise.
     */
    public Builder feedStorage(KeyLayout layout) {
      hostLayout = requireNonNull(layout);
      return this;
    }

    /**
     * Checks the plugins and settings, starts the sources, and waits until storage has been read.
     *
     * @throws PlimsollException if any of that fails; what had been opened is closed
     */
    public Plimsoll start() {
      return start(true);
    }

    /** Like {@link #start}, but does not wait: see {@link Storage#awaitPicture}. */
    public Plimsoll startInBackground() {
      return start(false);
    }

    /**
     * Loads and checks the plugins, and does nothing more. The settings play no part.
     *
     * @throws PlimsollException naming every plugin that cannot be used
     */
    public PluginCatalog loadPlugins() {
      return Lifecycle.open(lifecycle -> new PluginCatalog(load(lifecycle), lifecycle));
    }

    private Plugins load(Lifecycle lifecycle) {
      return Plugins.load(plugins, loaded, loaders, directories, lifecycle);
    }

    private Plimsoll start(boolean wait) {
      return Lifecycle.open(
          lifecycle -> {
            Blueprint blueprint =
                new Blueprint(
                    load(lifecycle),
                    new SettingLayers(explicit, environment, defaults, unset),
                    Optional.ofNullable(hostLayout),
                    clock);
            Assembly assembly = CoreModule.assemble(blueprint, lifecycle);
            assembly.start(questions, wait);
            return new Plimsoll(assembly);
          });
    }
  }
}
