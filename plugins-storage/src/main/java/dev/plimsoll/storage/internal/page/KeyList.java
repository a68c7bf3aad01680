package dev.plimsoll.storage.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.storage.internal.usage.Families;
import dev.plimsoll.storage.internal.usage.LastWriter;
import dev.plimsoll.storage.internal.usage.ResourceNames;
import dev.plimsoll.toolkit.KeyText;
import dev.plimsoll.toolkit.paging.Page;
import dev.plimsoll.toolkit.paging.Paging;
import dev.plimsoll.toolkit.paging.Words;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys of the store, of one place, or with some words in them, one page at a time. */
public final class KeyList {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final Option<String> RESOURCE =
      Option.of(Setting.text("resource", "Only this resource, as kubectl names it."));
  private static final Option<String> NAME =
      Option.of(Setting.text("name", "Only the keys that end in this name."));
  private static final Option<String> KEY = Option.of(Setting.text("key", "Only this key."));
  private static final Option<String> FAMILY =
      Option.of(Setting.text("family", "Only the keys of this family."));
  private static final Option<String> WRITER =
      Option.of(Setting.text("writer", "Only the keys that this manager last wrote."));

  public static final Report REPORT =
      Report.named("keys", "Lists keys.")
          .reads(Report.Source.STORAGE)
          .is(Report.Trait.ON_DEMAND)
          .options(RESOURCE, Option.NAMESPACE, NAME, KEY, FAMILY, WRITER)
          .options(Paging.FILTER, Paging.SORT, Paging.REVERSE, Paging.AT, Paging.LIMIT)
          .from(KeyList::run);

  private KeyList() {}

  private static Result run(Arguments arguments, ReportContext context) {
    Paging paging = new Paging(arguments);
    StorageReader storage = context.storage();
    Predicate<KeyPlace> places = places(arguments, storage);
    Predicate<byte[]> keys = keys(arguments, paging.filter());
    Page page =
        KeyPager.page(
            arguments.has(WRITER)
                ? visitor -> forEachWrittenBy(arguments.get(WRITER), places, visitor, context)
                : visitor -> storage.forEachKey(places, visitor),
            arguments
                .find(FAMILY)
                .map(family -> keys.and(key -> Families.holds(family, key)))
                .orElse(keys),
            figure(arguments),
            paging);
    Usage totals = storage.report(place -> false).totals();
    return Result.of(Table.of(List.of()))
        .withFields(new Fields().put("rows", page).put("totals", figures(KeyPlace.OTHER, totals)));
  }

  /** The values are read again for each page, so that no list of keys is kept. */
  private static void forEachWrittenBy(
      String writer,
      Predicate<KeyPlace> places,
      Consumer<StoredKey> visitor,
      ReportContext context) {
    StorageReader storage = context.storage();
    storage
        .readValues(
            places,
            LastWriter.FIELDS,
            value -> {
              try {
                if (value.form() == StoredValue.Form.OBJECT
                    && LastWriter.of(value.object()).equals(writer)) {
                  storage.key(value.key()).ifPresent(visitor);
                }
              } catch (MalformedException undecodable) {
                // The report by writer counts it under no writer either.
              }
            })
        .values()
        .forEach(failure -> context.incomplete(Reason.of(failure)));
  }

  private static Predicate<KeyPlace> places(Arguments arguments, StorageReader storage) {
    Optional<Set<String>> resources =
        arguments.find(RESOURCE).map(name -> ResourceNames.matching(name, storage));
    Optional<String> namespace = arguments.find(Option.NAMESPACE);
    return place ->
        (resources.isEmpty() || resources.get().contains(place.resource()))
            && (namespace.isEmpty() || namespace.get().equals(place.namespace()));
  }

  private static Predicate<byte[]> keys(Arguments arguments, Words words) {
    if (arguments.has(KEY)) {
      String wanted = arguments.get(KEY);
      return wanted.contains("\\x")
          ? key -> KeyText.of(key).equals(wanted)
          : key -> new String(key, UTF_8).equals(wanted);
    }
    if (arguments.has(NAME)) {
      String end = "/" + arguments.get(NAME);
      return key -> new String(key, UTF_8).endsWith(end);
    }
    if (words.lowerCase().stream().anyMatch(word -> word.contains("\\"))) {
      return key -> words.occurIn(asShown(key));
    }
    return words.isEmpty() ? key -> true : key -> words.occurIn(new String(key, UTF_8));
  }

  /**
   * Spells a key as the page does, with an escape for each byte or character that cannot be seen.
   */
  private static String asShown(byte[] key) {
    return UNPRINTABLE
        .matcher(KeyText.of(key))
        .replaceAll(
            found -> {
              int code = found.group().codePointAt(0);
              return Matcher.quoteReplacement(
                  code < 0x80 ? "\\x%02x".formatted(code) : "\\u%04x".formatted(code));
            });
  }

  private static ToLongFunction<StoredKey> figure(Arguments arguments) {
    return switch (arguments.find(Paging.SORT).map(path -> path.steps().get(0)).orElse("")) {
      case "" -> key -> key.usage().totalBytes();
      case "key" -> key -> 0;
      case "historyBytes" -> key -> key.usage().historyBytes().orElse(0);
      case "revision" -> key -> key.revision().orElse(0);
      default ->
          throw PlimsollException.invalidArgument("keys sort by key, historyBytes or revision");
    };
  }

  static Fields toJson(StoredKey key) {
    String text = KeyText.of(key.key());
    Fields json =
        figures(key.place(), key.usage()).put("key", text).put("revision", key.revision());
    return Arrays.equals(text.getBytes(UTF_8), key.key())
        ? json
        : json.put("keyBase64", Base64.getEncoder().encodeToString(key.key()));
  }

  static Fields figures(KeyPlace place, Usage usage) {
    return new Fields()
        .put("resource", place.resource())
        .put("namespace", Fields.unlessEmpty(place.namespace()))
        .put("objects", usage.objects())
        .put("keyBytes", usage.keyBytes())
        .put("valueBytes", usage.valueBytes())
        .put("historyBytes", usage.historyBytes());
  }
}
