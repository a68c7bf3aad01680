package dev.plimsoll.server.internal.http;

import dev.plimsoll.core.Storage;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Printer;
import dev.plimsoll.reports.internal.storage.Grouping;
import dev.plimsoll.reports.internal.storage.Query;
import dev.plimsoll.reports.internal.storage.SortKey;
import dev.plimsoll.reports.internal.storage.StorageResult;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The page's treemap as one file that needs no server. */
public final class TreemapFile {
  private static final int KEYS = 20_000;

  private TreemapFile() {}

  public static String of(Storage storage) {
    Map<String, Fields> namespaces = new TreeMap<>();
    storage
        .report()
        .byResource()
        .keySet()
        .forEach(
            resource ->
                namespaces.put(
                    resource,
                    document(
                        storage, Grouping.NAMESPACE, Optional.of(resource), Integer.MAX_VALUE)));
    Fields data =
        new Fields()
            .put(
                "resources",
                document(storage, Grouping.RESOURCE, Optional.empty(), Integer.MAX_VALUE))
            .put("namespaces", namespaces)
            .put("keys", document(storage, Grouping.KEY, Optional.empty(), KEYS));

    String page =
        Asset.PAGE
            .text()
            .replace(
                "<link rel=\"stylesheet\" href=\"" + Asset.STYLE.link() + "\">",
                "<style>" + Asset.STYLE.text() + "</style>");
    for (Asset script : EnumSet.complementOf(EnumSet.of(Asset.PAGE, Asset.STYLE))) {
      page = page.replace("<script src=\"" + script.link() + "\">", "<script>" + script.text());
    }
    // With every < escaped, no key can end the element.
    return page.replace(
        "id=\"saved\">", "id=\"saved\">" + Printer.toJson(data).replace("<", "\\u003c"));
  }

  private static Fields document(Storage storage, Grouping by, Optional<String> resource, int top) {
    return StorageResult.of(
            storage, new Query(by, resource, Optional.empty(), SortKey.TOTAL_BYTES, top))
        .document();
  }
}
