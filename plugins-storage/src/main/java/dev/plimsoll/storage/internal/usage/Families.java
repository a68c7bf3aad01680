package dev.plimsoll.storage.internal.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Groups the names that differ only in generated or numbered parts. A family's name has a star for
 * each part in which its members really differ, as in {@code sh.helm.release.v1.web.v*}.
 */
public final class Families {
  private static final class Family {
    final List<String> parts;
    Usage usage;

    Family(List<String> parts, Usage usage) {
      this.parts = parts;
      this.usage = usage;
    }
  }

  private Families() {}

  static List<Row> rows(StorageReader storage, Predicate<KeyPlace> filter) {
    Map<KeyGroup, Family> families = new HashMap<>();
    storage.forEachKey(
        filter,
        key -> {
          List<String> parts = partsOf(key.key());
          List<String> pattern = new ArrayList<>(parts);
          pattern.replaceAll(NameParts::generalise);
          Family family =
              families.putIfAbsent(
                  KeyGroup.within(key.place().resource(), String.join("", pattern)),
                  new Family(parts, key.usage()));
          if (family != null) {
            family.usage = Figures.sum(family.usage, key.usage());
            for (int i = 0; i < Math.min(parts.size(), family.parts.size()); i++) {
              if (!family.parts.get(i).equals(parts.get(i))) {
                family.parts.set(i, pattern.get(i));
              }
            }
          }
        });
    List<Row> rows = new ArrayList<>();
    families.forEach(
        (group, family) ->
            rows.add(
                Row.of(
                    KeyGroup.within(group.resource(), String.join("", family.parts)),
                    family.usage)));
    return rows;
  }

  /** Returns whether a key is of the family that has this name. */
  public static boolean holds(String family, byte[] key) {
    int at = 0;
    for (String part : partsOf(key)) {
      String general = NameParts.generalise(part);
      String spelled = family.startsWith(general, at) ? general : part;
      if (!family.startsWith(spelled, at)) {
        return false;
      }
      at += spelled.length();
    }
    return at == family.length();
  }

  private static List<String> partsOf(byte[] key) {
    String text = new String(key, UTF_8);
    return NameParts.split(text.substring(text.lastIndexOf('/') + 1));
  }
}
