package dev.plimsoll.testkit.tools;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One tab of a headless Chromium that is kept off the network. It is used as a person would use it:
 * by the words on the page, with the events of a real mouse and keyboard.
 */
public final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Map<String, Integer> KEY_CODES =
      Map.of(
          "Backspace",
          8,
          "Tab",
          9,
          "Enter",
          13,
          "ArrowLeft",
          37,
          "ArrowUp",
          38,
          "ArrowRight",
          39,
          "ArrowDown",
          40,
          "/",
          191);

  /**
   * Gives the middle of the first control that has some words, once nothing covers it and no panel
   * that would move it is yet to come.
   */
  private static final String LOCATE =
      """
      ((words) => {
        if (document.querySelector('[aria-busy=true]')) return null;
        const control = [...document.querySelectorAll('a, button, summary, label, input, code')].find((one) =>
          one.checkVisibility() && [one.ariaLabel, one.innerText.trim(), one.innerText.split(/[\\n,]/)[0]].includes(words));
        control?.scrollIntoView({block: 'nearest'});
        const box = control?.getClientRects()[0];
        const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
        return control?.contains(document.elementFromPoint(x, y)) ? {x, y} : null;
      })\
      """;

  private final Scratch scratch;
  private final Child chromium;
  private final DevTools tab;
  private final List<String> errors = new CopyOnWriteArrayList<>();
  private Map<String, Object> pointer = Map.of("x", 0, "y", 0);

  private Browser(Scratch scratch, Child chromium, URI address) {
    this.scratch = scratch;
    this.chromium = chromium;
    tab = new DevTools(address, this::noteError);
    tab.call("Runtime.enable", Map.of());
    tab.call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
    resize(1400, 1000);
  }

  public static Browser start() {
    Scratch scratch = Scratch.create();
    int port = Scratch.freePort();
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.require("chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + scratch.path("profile"),
                "--remote-debugging-port=" + port,
                "about:blank"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Child chromium = Child.start(command, scratch.path("log"));
    try {
      chromium.awaitReady(() -> firstTab(port));
      return new Browser(scratch, chromium, firstTab(port));
    } catch (RuntimeException e) {
      chromium.closeWithDescendants();
      scratch.close();
      throw e;
    }
  }

  private static URI firstTab(int port) {
    try (InputStream list = URI.create("http://127.0.0.1:" + port + "/json").toURL().openStream()) {
      return JsonMapper.shared()
          .readTree(list)
          .valueStream()
          .filter(target -> target.path("type").asString().equals("page"))
          .map(target -> URI.create(target.path("webSocketDebuggerUrl").asString()))
          .findFirst()
          .orElseThrow(() -> new IllegalStateException("Chromium has no tab yet"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void noteError(JsonNode event) {
    if (event.path("method").asString().equals("Runtime.exceptionThrown")) {
      errors.add(event.at("/params/exceptionDetails").toString());
    }
  }

  /** Returns what the page's scripts have thrown. */
  public List<String> errors() {
    return List.copyOf(errors);
  }

  /** Loads a page afresh, even if only its fragment is new. */
  public Browser open(String url) {
    tab.call("Page.navigate", Map.of("url", "about:blank"));
    tab.call("Page.navigate", Map.of("url", url));
    return this;
  }

  public Browser back() {
    evaluate("history.back()");
    return this;
  }

  public Browser resize(int width, int height) {
    tab.call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    return this;
  }

  /** Has the system prefer {@code light} or {@code dark}. */
  public Browser prefer(String scheme) {
    tab.call(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    return this;
  }

  /** Returns the value of an expression, after waiting for it if it is a promise. */
  public JsonNode evaluate(String expression) {
    JsonNode outcome =
        tab.call(
            "Runtime.evaluate",
            Map.of("expression", expression, "returnByValue", true, "awaitPromise", true));
    if (outcome.has("exceptionDetails")) {
      throw new IllegalStateException(outcome.get("exceptionDetails").toString());
    }
    return outcome.at("/result/value");
  }

  /** Returns the text that can be seen, with one space wherever there is any. */
  public String text() {
    return evaluate("(document.body?.innerText ?? '').replace(/\\s+/g, ' ')").asString();
  }

  /** Waits until the page shows all of these at once. */
  public Browser sees(String... texts) {
    return until("to see " + List.of(texts), () -> Stream.of(texts).allMatch(text()::contains));
  }

  /** Waits until a condition holds, or fails with what the page shows. */
  public Browser until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos() || !errors.isEmpty()) {
        throw new AssertionError("expected " + what + " in: " + text() + " " + errors);
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(50));
    }
    return this;
  }

  /** Clicks the first link, button or box that has these words, once there is one. */
  public Browser click(String words) {
    return pressOn(words).release();
  }

  /** Presses the mouse's button on a control, and holds it. */
  public Browser pressOn(String words) {
    String locate = LOCATE + "(" + JsonMapper.shared().writeValueAsString(words) + ")";
    until(
        "a control called " + words,
        () -> {
          JsonNode middle = evaluate(locate);
          if (middle.isObject()) {
            pointer = Map.of("x", middle.path("x"), "y", middle.path("y"));
          }
          return middle.isObject();
        });
    return mouse("mousePressed");
  }

  public Browser release() {
    return mouse("mouseReleased");
  }

  private Browser mouse(String type) {
    Map<String, Object> event = new HashMap<>(pointer);
    event.putAll(Map.of("type", type, "button", "left", "clickCount", 1));
    tab.call("Input.dispatchMouseEvent", event);
    return this;
  }

  /** Types in place of what the box that has the focus holds. */
  public Browser type(String text) {
    evaluate("document.activeElement.select()");
    tab.call("Input.insertText", Map.of("text", text));
    return this;
  }

  /** Presses Tab, Enter, Backspace, the slash, or an arrow such as {@code ArrowDown}. */
  public Browser press(String key) {
    int code = requireNonNull(KEY_CODES.get(key), key);
    String text = key.equals("Enter") ? "\r" : "";
    for (String type : List.of("keyDown", "keyUp")) {
      tab.call(
          "Input.dispatchKeyEvent",
          Map.of("type", type, "key", key, "windowsVirtualKeyCode", code, "text", text));
    }
    return this;
  }

  /** Pastes the clipboard into the box that has the focus. */
  public Browser paste() {
    tab.call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "commands", List.of("paste")));
    return this;
  }

  @Override
  public void close() {
    tab.close();
    chromium.closeWithDescendants();
    scratch.close();
  }
}
