package dev.plimsoll.server.internal.http;

import dev.plimsoll.render.internal.Json;
import dev.plimsoll.spi.report.Fields;
import java.util.EnumSet;

/** The page as one file, with its style, its scripts and its data inside. */
public final class SinglePage {
  private SinglePage() {}

  public static String showing(Fields data) {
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
    return page.replace("id=\"saved\">", "id=\"saved\">" + Json.of(data).replace("<", "\\u003c"));
  }
}
