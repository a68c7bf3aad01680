package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.render.Json;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.PageView;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The page as one file, with its style, its scripts and its data inside. Its modules stay modules:
 * an import map gives each as a data URL.
 */
public final class SinglePage {
  private static final String FIRST_MODULE = "saved-main.js";
  private static final Pattern INCLUDE =
      Pattern.compile(
          "<link rel=\"stylesheet\" href=\"(?<style>.+?)\">"
              + "|<script src=\"(?<library>.+?)\"></script>"
              + "|<script type=\"module\" src=\"main.js\"></script>"
              + "|(?<map><script type=\"importmap\">.*</script>)");
  private static final Pattern IMPORT =
      Pattern.compile("from (['\"])(\\./[^'\"]+|plimsoll|saved-view)\\1");
  private static final String OF_VIEW = "view/";

  private SinglePage() {}

  public static String showing(PageView view, Fields data) {
    Matcher include = INCLUDE.matcher(textOf("index.html"));
    return include.replaceAll(found -> Matcher.quoteReplacement(inlined(include, view, data)));
  }

  private static String inlined(Matcher include, PageView view, Fields data) {
    if (include.group("map") != null) {
      return "";
    }
    if (include.group("style") != null) {
      return "<style>" + textOf(include.group("style")) + "</style>";
    }
    if (include.group("library") != null) {
      return "<script>" + textOf(include.group("library")) + "</script>";
    }
    Map<String, String> modules = new TreeMap<>();
    addWithItsImports(FIRST_MODULE, view, modules);
    // With every < escaped, no key can end the element.
    return """
    <script type="application/json" id="saved">%s</script>
    <script type="importmap">%s</script>
    <script type="module">import '%s';</script>\
    """
        .formatted(
            Json.of(data).replace("<", "\\u003c"),
            Json.of(Map.of("imports", modules)),
            FIRST_MODULE);
  }

  private static String textOf(String name) {
    return Asset.named(name).orElseThrow().text();
  }

  private static void addWithItsImports(String name, PageView view, Map<String, String> modules) {
    if (modules.containsKey(name)) {
      return;
    }
    String text =
        name.startsWith(OF_VIEW)
            ? view.script(name.substring(OF_VIEW.length()))
                .orElseThrow(
                    () ->
                        new PlimsollException(
                            PlimsollException.Code.PLUGIN_FAILED,
                            "the plugin of " + view.report() + " lacks the script " + name))
            : textOf(name);
    byte[] bare =
        IMPORT
            .matcher(text)
            .replaceAll(found -> "from '" + bareName(found.group(2), name) + "'")
            .getBytes(UTF_8);
    modules.put(name, "data:text/javascript;base64," + Base64.getEncoder().encodeToString(bare));
    IMPORT
        .matcher(text)
        .results()
        .forEach(found -> addWithItsImports(bareName(found.group(2), name), view, modules));
  }

  /** A data URL has no folder, so a module is imported by a name that the import map has. */
  private static String bareName(String imported, String importer) {
    return switch (imported) {
      case "plimsoll" -> "plimsoll.js";
      case "saved-view" -> OF_VIEW + PageView.MAIN;
      default -> (importer.startsWith(OF_VIEW) ? OF_VIEW : "") + imported.substring("./".length());
    };
  }
}
