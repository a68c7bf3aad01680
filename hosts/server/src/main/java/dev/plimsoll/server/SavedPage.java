package dev.plimsoll.server;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.internal.http.SinglePage;
import dev.plimsoll.server.internal.page.SavedStorage;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Report;

/** The page's view of storage, as one HTML file that needs no server. */
public final class StoragePage {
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
                        "the page needs the plugin plimsoll-storage"));
    return SinglePage.showing(
        SavedStorage.of(plimsoll.reports().run(storage, Arguments.NONE), plimsoll.storage()));
  }
}
