package dev.plimsoll.storage.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.toolkit.KeyText;
import dev.plimsoll.toolkit.paging.Page;
import dev.plimsoll.toolkit.paging.Paging;
import dev.plimsoll.toolkit.paging.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** The keys of the store, of one place, or with some words in them, one page at a time. */
public final class KeyList {
  private static final Option<String> RESOURCE =
      Option.of(Setting.text("resource", "Only this resource, by its whole name."));
  private static final Option<String> NAME =
      Option.of(Setting.text("name", "Only the keys that end in this name."));
  private static final Option<String> KEY = Option.of(Setting.text("key", "Only this key."));

  public static final Report REPORT =
      Report.named("keys", "Lists keys.")
          .reads(Report.Source.STORAGE)
          .is(Report.Trait.ON_DEMAND)
          .options(RESOURCE, Option.NAMESPACE, NAME, KEY)
          .options(Paging.FILTER, Paging.SORT, Paging.REVERSE, Paging.AT, Paging.LIMIT)
          .from(KeyList::run);

  private KeyList() {}

  private static Result run(Arguments arguments, ReportContext context) {
    Paging paging = new Paging(arguments);
    Predicate<KeyPlace> places = places(arguments);
    Predicate<byte[]> keys = keys(arguments, paging.filter());
    Page page =
        KeyPager.page(
            visitor -> context.storage().forEachKey(places, visitor),
            keys,
            figure(arguments),
            paging);
    return Result.of(Table.of(List.of())).withFields(new Fields().put("rows", page));
  }

  private static Predicate<KeyPlace> places(Arguments arguments) {
    Optional<String> resource = arguments.find(RESOURCE);
    Optional<String> namespace = arguments.find(Option.NAMESPACE);
    return place ->
        (resource.isEmpty() || resource.get().equals(place.resource()))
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
    return words.isEmpty() ? key -> true : key -> words.occurIn(new String(key, UTF_8));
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
    return figures(key.place(), key.usage())
        .put("key", KeyText.of(key.key()))
        .put("revision", key.revision());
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
