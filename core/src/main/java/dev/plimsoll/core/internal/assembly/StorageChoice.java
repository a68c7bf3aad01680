package dev.plimsoll.core.internal.assembly;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.core.internal.assembly.Plugins.Provided;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.List;
import java.util.Optional;

/** Who reports on storage, as the settings decide before anything is opened. */
sealed interface StorageChoice {
  record Nobody(String why) implements StorageChoice {}

  record Host(KeyLayout layout) implements StorageChoice {}

  record FromPlugin(Provided<StorageSource> source, KeyLayout layout) implements StorageChoice {}

  static StorageChoice make(Plugins plugins, Settings settings, Optional<KeyLayout> hostLayout) {
    Optional<String> named = settings.find(CoreSettings.STORAGE_PROVIDER);
    if (hostLayout.isPresent()) {
      if (named.isPresent()) {
        throw refuse("cannot be set, because this host feeds storage itself");
      }
      return new Host(hostLayout.get());
    }
    if (named.equals(Optional.of(CoreSettings.NO_PROVIDER))) {
      return new Nobody("storage.provider is none");
    }

    List<Provided<StorageStatsProvider>> all = plugins.storageStats();
    List<Provided<StorageStatsProvider>> candidates =
        all.stream().filter(p -> named.map(p.name()::equals).orElse(true)).toList();
    if (candidates.isEmpty()) {
      String have =
          all.isEmpty()
              ? "for etcd, put plimsoll-plugins-etcd on the class path"
              : "the providers are " + names(all);
      if (named.isPresent()) {
        throw refuse("no plugin provides \"" + named.get() + "\"; " + have);
      }
      return new Nobody("no plugin provides storage statistics; " + have);
    }

    List<Provided<StorageSource>> sources =
        candidates.stream().flatMap(p -> sourceOf(p, settings).stream()).toList();
    if (sources.size() > 1) {
      throw refuse("more than one is configured (" + names(sources) + "); name the one to use");
    }
    if (sources.isEmpty()) {
      if (named.isPresent()) {
        throw refuse(named.get() + " has no settings that say what to read");
      }
      return new Nobody("no storage source is configured; the providers are " + names(all));
    }
    return new FromPlugin(
        sources.get(0), sources.get(0).call("give its key layout", StorageSource::layout));
  }

  private static Optional<Provided<StorageSource>> sourceOf(
      Provided<StorageStatsProvider> provided, Settings settings) {
    return provided
        .call("read its settings", provider -> provider.source(settings))
        .map(source -> new Provided<>(provided.plugin(), provided.name(), source));
  }

  private static String names(List<? extends Provided<?>> providers) {
    return providers.stream().map(Provided::name).collect(joining(", "));
  }

  private static PlimsollException refuse(String problem) {
    return PlimsollException.invalidSettings(
        List.of(CoreSettings.STORAGE_PROVIDER + ": " + problem));
  }
}
