package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.toolkit.Names;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Which rows are wanted, and in what order.
 *
 * @param top the most rows to show
 */
record Query(
    KeyGrouping by, Optional<String> resource, Optional<String> namespace, SortKey order, int top) {
  private static final int MOST_REMOTE_KEYS = 10_000;

  static final Option<KeyGrouping> BY =
      Names.choice(
              "by",
              "resource (the default), namespace, key, writer, owner, family or field.",
              KeyGrouping.RESOURCE)
          .withLabel("WHAT");

  static final Option<String> RESOURCE =
      Option.of(
              Setting.text("resource", "Only this resource, such as pods, cm or deployments.apps."))
          .withChoices(KubernetesLayout.shortNames().values().stream().sorted().toList());

  static final Option<SortKey> ORDER =
      Option.of(
              Setting.of(
                  "sort-by",
                  "A field of the JSON's rows, such as objects or historyBytes, or name.",
                  SortKey::parse))
          .withLabel("FIELD")
          .withChoices(Names.all(SortKey.class));

  /**
   * Reads the arguments.
   *
   * @param watching whether there are rates
   */
  static Query of(Arguments arguments, boolean watching) {
    KeyGrouping by = arguments.get(BY);
    boolean table = arguments.tableRows().isPresent();
    // A watch's table is cut short, and must not cut off what is small but busy.
    boolean busiestFirst = watching && table && by.hasRates() && by != KeyGrouping.KEY;
    SortKey order =
        arguments
            .find(ORDER)
            .orElse(busiestFirst ? SortKey.WRITTEN_BYTES_PER_SECOND : SortKey.TOTAL_BYTES);
    if (order.isRate() && !(watching && by.hasRates())) {
      throw PlimsollException.invalidArgument(
          "--sort-by " + order.field() + " needs --watch, and rows by resource, namespace or key");
    }
    int most = arguments.isRemote() && by == KeyGrouping.KEY ? MOST_REMOTE_KEYS : Integer.MAX_VALUE;
    int top = arguments.find(Option.TOP).orElse(arguments.tableRows().orElse(most));
    if (top > most) {
      throw PlimsollException.invalidArgument("top is at most " + most + " by key");
    }
    return new Query(by, arguments.find(RESOURCE), arguments.find(Option.NAMESPACE), order, top);
  }

  /** Returns the test of a place in a store. */
  Predicate<KeyPlace> filter(StorageReader storage) {
    return filter(name -> ResourceNames.matching(name, storage));
  }

  /** Returns the test of a place, given what finds the resources that a name stands for. */
  Predicate<KeyPlace> filter(Function<String, Set<String>> resourcesCalled) {
    Optional<Set<String>> resources = resource.map(resourcesCalled);
    return place ->
        (resources.isEmpty() || resources.get().contains(place.resource()))
            && (namespace.isEmpty() || namespace.get().equals(place.namespace()));
  }
}
