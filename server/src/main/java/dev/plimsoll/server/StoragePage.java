package dev.plimsoll.server;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.render.internal.Document;
import dev.plimsoll.server.internal.http.SinglePage;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The page's treemap of storage, as one HTML file that needs no server. */
public final class StoragePage {
  private static final String LARGEST_KEYS = "20000";

  private StoragePage() {}

  /**
   * Returns the file's text, with every resource and namespace and the 20,000 largest keys.
   *
   * @throws PlimsollException if storage has not been read, or the built-in reports are not loaded
   */
  public static String of(Plimsoll plimsoll) {
    Report storage =
        plimsoll
            .reports()
            .named("storage")
            .orElseThrow(
                () ->
                    new PlimsollException(
                        PlimsollException.Code.INVALID_SETTINGS,
                        "the page needs the plugin plimsoll-reports"));
    Function<Map<String, List<String>>, Fields> run =
        given -> Document.of(plimsoll.reports().run(storage, Arguments.parse(storage, given)));
    Map<String, Fields> namespaces = new TreeMap<>();
    for (String resource : plimsoll.storage().report().byResource().keySet()) {
      namespaces.put(
          resource, run.apply(Map.of("by", List.of("namespace"), "resource", List.of(resource))));
    }
    return SinglePage.showing(
        new Fields()
            .put("resources", run.apply(Map.of()))
            .put("namespaces", namespaces)
            .put("keys", run.apply(Map.of("by", List.of("key"), "top", List.of(LARGEST_KEYS)))));
  }
}
