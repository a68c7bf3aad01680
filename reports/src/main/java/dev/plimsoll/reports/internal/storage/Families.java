package dev.plimsoll.reports.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Groups the names that differ only in generated or numbered parts. A family's name has a star for
 * each part in which its members really differ, as in {@code sh.helm.release.v1.web.v*}.
 */
final class Families {
  /** The characters of Kubernetes' generated suffixes and template hashes, which spell no word. */
  private static final String RANDOM = "[bcdfghjklmnpqrstvwxz2456789]";

  private static final String UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
  private static final Pattern PART = Pattern.compile(UUID + "|\\p{Alnum}+|\\P{Alnum}+");

  /** The first group that matches is the stem, which stays. */
  private static final Pattern VARYING =
      Pattern.compile(
          UUID
              + "|"
              + RANDOM
              + "{5,10}|[0-9a-f]{6,}|(\\p{Alpha}*)\\d+|(\\p{Alpha}+?)"
              + RANDOM
              + "{5}|\\p{Alnum}*\\d\\p{Alnum}*");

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
    Map<Group, Family> families = new HashMap<>();
    storage.forEachKey(
        filter,
        key -> {
          String text = new String(key.key(), UTF_8);
          List<String> parts = partsOf(text.substring(text.lastIndexOf('/') + 1));
          List<String> pattern = parts.stream().map(Families::generalise).toList();
          Family family =
              families.putIfAbsent(
                  Group.within(key.place().resource(), String.join("", pattern)),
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
                    Group.within(group.resource(), String.join("", family.parts)), family.usage)));
    return rows;
  }

  private static List<String> partsOf(String name) {
    return PART.matcher(name)
        .results()
        .map(MatchResult::group)
        .collect(toCollection(ArrayList::new));
  }

  private static String generalise(String part) {
    Matcher varying = VARYING.matcher(part);
    return varying.matches()
        ? requireNonNullElse(varying.group(1), requireNonNullElse(varying.group(2), "")) + "*"
        : part;
  }
}
