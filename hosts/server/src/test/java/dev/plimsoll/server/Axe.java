package dev.plimsoll.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.plimsoll.testkit.tools.Browser;
import java.io.IOException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Runs axe-core, which checks a page against WCAG's rules. */
final class Axe {
  private static final String LIBRARY = "META-INF/resources/webjars/axe-core/4.6.3/axe.min.js";

  private Axe() {}

  /** Returns each rule that the open page breaks once it has all its answers, with where. */
  static List<String> violationsIn(Browser browser) throws IOException {
    browser.until(
        "every answer",
        () -> browser.evaluate("!document.querySelector('[aria-busy=true]')").asBoolean());
    if (!browser.evaluate("'axe' in window").asBoolean()) {
      browser.evaluate(Resources.toString(Resources.getResource(LIBRARY), UTF_8) + ";0");
    }
    return browser
        .evaluate(
            """
            axe.run({resultTypes: ['violations'], preload: false}).then(({violations}) =>
              violations.map(({id, nodes: [first]}) => `${id} in ${location.hash}: ${first.html} ${first.failureSummary}`))
            """)
        .valueStream()
        .map(JsonNode::asString)
        .toList();
  }
}
