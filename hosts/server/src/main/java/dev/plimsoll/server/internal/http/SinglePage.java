package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.render.Json;
import dev.plimsoll.spi.report.Fields;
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
              + "|<script type=\"module\" src=\"main.js\"></script>");
  private static final Pattern IMPORT = Pattern.compile("from '\\./(.+?)'");

  private SinglePage() {}

  public static String showing(Fields data) {
    Matcher include = INCLUDE.matcher(textOf("index.html"));
    return include.replaceAll(found -> Matcher.quoteReplacement(inlined(include, data)));
  }

  private static String inlined(Matcher include, Fields data) {
    if (include.group("style") != null) {
      return "<style>" + textOf(include.group("style")) + "</style>";
    }
    if (include.group("library") != null) {
      return "<script>" + textOf(include.group("library")) + "</script>";
    }
    Map<String, String> modules = new TreeMap<>();
    addWithItsImports(FIRST_MODULE, modules);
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

  private static void addWithItsImports(String name, Map<String, String> modules) {
    if (modules.containsKey(name)) {
      return;
    }
    String text = textOf(name);
    // A data URL has no folder, so a module is imported by its bare name.
    byte[] bare = IMPORT.matcher(text).replaceAll("from '$1'").getBytes(UTF_8);
    modules.put(name, "data:text/javascript;base64," + Base64.getEncoder().encodeToString(bare));
    IMPORT.matcher(text).results().forEach(found -> addWithItsImports(found.group(1), modules));
  }

  private static String textOf(String name) {
    return Asset.named(name).orElseThrow().text();
  }
}
