package dev.plimsoll.cli.internal;

import com.google.common.base.Splitter;
import dev.plimsoll.core.PluginCatalog;
import dev.plimsoll.spi.PlimsollException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One command line, parsed: the values of its flags, and the world that it runs in. */
record Invocation(Terminal terminal, PluginCatalog catalog, Map<Flag, List<String>> values) {
  boolean has(Flag flag) {
    return !all(flag).isEmpty();
  }

  List<String> all(Flag flag) {
    return values.getOrDefault(flag, List.of());
  }

  /** As in kubectl, the last one wins. */
  Optional<String> find(Flag flag) {
    return all(flag).stream().reduce((earlier, later) -> later);
  }

  /** Returns the values of a flag that takes several, whether repeated or joined by commas. */
  List<String> list(Flag flag) {
    return all(flag).stream()
        .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
        .toList();
  }

  /** Refuses the first of these flags that was given, since it would be ignored. */
  void refuse(List<Flag> flags, String when) {
    for (Flag flag : flags) {
      if (has(flag)) {
        throw PlimsollException.invalidArgument(flag + " does not apply " + when);
      }
    }
  }
}
