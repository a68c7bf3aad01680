package dev.plimsoll.core.internal.assembly;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.core.internal.assembly.Plugins.Provided;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Which provider's source is used, as the settings decide before anything is opened.
 *
 * @param whyNone what to tell whoever asks for a source when there is none
 */
record Choice<S>(Optional<Provided<S>> source, String whyNone) {
  /**
   * Picks the provider that the setting names, or else the only one that is configured.
   *
   * @param artifact the usual plugin, to suggest if there is no provider at all
   */
  static <P, S> Choice<S> make(
      Settings settings,
      Setting<String> setting,
      List<Provided<P>> all,
      BiFunction<P, Settings, Optional<S>> open,
      String artifact) {
    Optional<String> named = settings.find(setting);
    if (named.equals(Optional.of(CoreSettings.NO_PROVIDER))) {
      return none(setting + " is none");
    }
    String offer =
        all.isEmpty()
            ? "put " + artifact + " on the class path"
            : "the providers are " + names(all);
    List<Provided<P>> candidates =
        all.stream().filter(p -> named.map(p.name()::equals).orElse(true)).toList();
    List<Provided<S>> sources =
        candidates.stream()
            .flatMap(
                p ->
                    p
                        .call("read its settings", provider -> open.apply(provider, settings))
                        .map(source -> new Provided<>(p.plugin(), p.name(), source))
                        .stream())
            .toList();
    if (sources.size() > 1) {
      throw refuse(
          setting, "more than one is configured (" + names(sources) + "); name the one to use");
    }
    if (sources.isEmpty() && named.isPresent()) {
      throw refuse(
          setting,
          candidates.isEmpty()
              ? "no plugin provides \"" + named.get() + "\"; " + offer
              : named.get() + " has no settings that say what to read");
    }
    return new Choice<>(
        sources.stream().findFirst(),
        "no " + setting.name().replace(".provider", "") + " source is configured; " + offer);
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

  private static String names(List<? extends Provided<?>> providers) {
    return providers.stream().map(Provided::name).collect(joining(", "));
  }
}
