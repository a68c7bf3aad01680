package dev.plimsoll.core.internal.assembly;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.storage.StorageSource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Which provider's source is used, as the settings decide before anything is opened.
 *
 * @param whyNone what to tell whoever asks for a source when there is none
 */
record Choice<S>(Optional<Chosen<S>> chosen, String whyNone) {
  private static final Logger LOG = System.getLogger(Choice.class.getName());

  /** A source, and the name of its provider. */
  record Chosen<S>(String name, S source) {}

  /** A provider of either kind. */
  record Offer<S>(String name, int priority, Function<Settings, Optional<S>> source) {}

  /**
   * Picks the provider that the setting names, or else the highest of those that are configured.
   *
   * @param usual the usual provider
   * @param artifact its plugin, to suggest if that provider is missing
   */
  static <S> Choice<S> make(
      Settings settings,
      Setting<String> setting,
      List<Offer<S>> all,
      String usual,
      String artifact) {
    Optional<String> named = settings.find(setting);
    if (named.equals(Optional.of(CoreSettings.NO_PROVIDER))) {
      return none(setting + " is none");
    }
    StringJoiner hint = new StringJoiner("; for more, ");
    if (!all.isEmpty()) {
      hint.add("the providers are " + all.stream().map(Offer::name).collect(joining(", ")));
    }
    if (all.stream().noneMatch(offer -> offer.name.equals(usual))) {
      hint.add("put " + artifact + " on the class path");
    }
    List<Offer<S>> candidates =
        all.stream().filter(offer -> named.map(offer.name()::equals).orElse(true)).toList();
    List<Chosen<S>> sources = highestConfigured(candidates, settings);
    if (sources.size() > 1) {
      throw refuse(
          setting,
          "more than one is configured ("
              + sources.stream().map(Chosen::name).collect(joining(", "))
              + "); name the one to use");
    }
    if (sources.isEmpty() && named.isPresent()) {
      throw refuse(
          setting,
          candidates.isEmpty()
              ? "no plugin provides \"" + named.get() + "\"; " + hint
              : named.get() + " has no settings that say what to read");
    }
    return new Choice<>(
        sources.stream().findFirst(),
        "no " + setting.name().replace(".provider", "") + " source is configured; " + hint);
  }

  /**
   * Returns the sources of the highest priority at which any is configured. A provider whose plugin
   * fails is passed over if another is configured, and is fatal if none is.
   */
  private static <S> List<Chosen<S>> highestConfigured(List<Offer<S>> offers, Settings settings) {
    List<Chosen<S>> sources = new ArrayList<>();
    List<PlimsollException> failures = new ArrayList<>();
    int priority = Integer.MAX_VALUE;
    for (Offer<S> offer :
        offers.stream()
            .sorted(Comparator.<Offer<S>>comparingInt(Offer::priority).reversed())
            .toList()) {
      if (offer.priority < priority && !sources.isEmpty()) {
        break;
      }
      priority = offer.priority;
      try {
        offer
            .source
            .apply(settings)
            .ifPresent(source -> sources.add(new Chosen<>(offer.name, source)));
      } catch (PlimsollException e) {
        if (e.code() != PLUGIN_FAILED) {
          throw e;
        }
        failures.add(e);
      }
    }
    if (sources.isEmpty() && !failures.isEmpty()) {
      throw failures.get(0);
    }
    failures.forEach(failure -> LOG.log(Level.WARNING, "a provider is passed over", failure));
    return sources;
  }

  /** Picks the objects of the chosen store, so that both sources read the same cluster. */
  static Choice<ListerSource> objectsOf(Choice<StorageSource> storage) {
    String name = storage.chosen.map(Chosen::name).orElse("");
    return new Choice<>(
        storage
            .chosen
            .flatMap(store -> store.source.objects())
            .map(objects -> new Chosen<>(name, objects)),
        "objects cannot be listed from " + name + "; read through the API server, or a snapshot");
  }

  static <S> Choice<S> none(String why) {
    return new Choice<>(Optional.empty(), why);
  }

  static PlimsollException refuse(Setting<String> setting, String problem) {
    return PlimsollException.invalidSettings(List.of(setting + ": " + problem));
  }

  PlimsollException missing() {
    return new PlimsollException(INVALID_SETTINGS, whyNone);
  }
}
