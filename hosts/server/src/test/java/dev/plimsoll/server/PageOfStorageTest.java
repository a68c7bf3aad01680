package dev.plimsoll.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.storage.StoragePlugin;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.FakeStore;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Browser;
import dev.plimsoll.testkit.tools.Programs;
import dev.plimsoll.testkit.tools.Scratch;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees and does in Chromium, on a real etcd that changes and fails meanwhile. */
@RealServers({"etcd", "etcdctl", "chromium"})
class PageOfStorageTest {
  private static final String MARKUP = "<script><img src=x onerror=\"document.title='run'\">";

  @TempDir static Path folder;
  private static Etcd etcd;
  private static PlimsollServer server;
  private static Browser browser;

  private static Plimsoll.Builder sources(String endpoint) {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("etcd.endpoints", endpoint)
        .set("etcd.heartbeat", "200ms");
  }

  private static String report(int number) {
    return "/registry/configmaps/shop/nightly-report-%03d".formatted(number);
  }

  @BeforeAll
  static void start(Etcd store) {
    etcd = store;
    IntStream.range(0, 400).forEach(n -> etcd.put(report(n), 2_000 - n));
    etcd.put("/registry/pods/odd/" + MARKUP, 900);
    etcd.put("/registry/pods/odd/a\u202egpj.exe", 90);
    etcd.put("/registry/pods/odd/</script>", 9);
    server = Clients.onFreePorts().start(sources(etcd.endpoint()));
    browser = Browser.start();
    Clients.awaitReady(server);
  }

  @AfterEach
  void noScriptHasThrown() {
    browser.resize(1400, 1000).prefer("light");
    assertThat(browser.errors()).isEmpty();
  }

  @AfterAll
  static void stop() {
    browser.close();
    server.close();
  }

  private static Browser open(String address) {
    return browser.open(Clients.url(server, Port.HTTP, "/#" + address));
  }

  private static String saved(Plimsoll.Builder sources) throws IOException {
    try (Plimsoll plimsoll = sources.start()) {
      Path file = Files.createTempFile(folder, "saved", ".html");
      return Files.writeString(
              file, SavedPage.of(plimsoll, plimsoll.reports().named("storage").orElseThrow()))
          .toUri()
          .toString();
    }
  }

  private static String valueOf(String expression) {
    return browser.evaluate("String(" + expression + ")").asString();
  }

  @Test
  void everyKeyCanBeReachedAndTheRemainderIsTrue() {
    Map<String, Integer> sizes = etcd.sizes();
    long rest = IntStream.range(25, 400).map(n -> report(n).length() + sizes.get(report(n))).sum();

    open("").click("configmaps").click("shop");
    browser.sees("1–25 of 400 keys", report(24), "375 more " + Unit.BYTES.format(rest));
    browser.click("375 more").sees("26–50 of 400 keys", report(25), "350 more");
    browser.click("Last").sees("376–400 of 400 keys", report(399));
    browser.click("Previous").sees("351–375 of 400 keys", report(350), "25 more");
    browser
        .click(report(350))
        .sees(
            "Value 1.6 KiB",
            "kubectl --context=\"${CONTEXT:?",
            "get configmaps/nightly-report-350 -n shop");
    browser.back().sees("351–375 of 400 keys").back().sees("376–400 of 400 keys");
  }

  @Test
  void theAddressHoldsTheSortAndTheFilter() {
    open("resource=configmaps&namespace=shop").click("Filter keys").type("  REPORT-1 ");
    browser.sees("of 100 keys").click("Size").sees("Of the store " + report(199));

    browser.open(valueOf("location.href")).sees("1–25 of 100 keys", "Of the store " + report(199));
    assertThat(valueOf("document.querySelector('main input').value")).isEqualTo("  REPORT-1 ");
  }

  @Test
  void aFamilyLeadsToItsKeysAndNoOthers() {
    etcd.put("/registry/configmaps/other/nightly-report-template", 1);
    open("view=storage").click("Family").click("nightly-report-*").sees("1–25 of 400 keys");
  }

  @Test
  void aShareIsOfTheWholeStoreHoweverTheListIsNarrowed() {
    open("view=storage&filter=pods").sees("Of the store pods 2 1.1 KiB <1%");
    open("resource=po&namespace=odd").sees("2 keys", "gpj.exe 120 B <1%");
  }

  @Test
  void theMapNestsNamespacesAndItsLabelsFitAndTellTilesApart() {
    String labels = "[...document.querySelectorAll('.tile b')].map((one) => one.innerText)";
    open("view=storage").until("nested tiles", () -> valueOf(labels).startsWith("configmaps,shop"));
    browser.resize(360, 900);
    open("resource=configmaps&namespace=shop&filter=report-00").sees("10 keys", "…");
    assertThat(valueOf(labels).split(",", -1))
        .hasSize(10)
        .doesNotHaveDuplicates()
        .anyMatch(label -> label.matches("….*007"));
    assertThat(
            valueOf(
                """
                [...document.querySelectorAll('.tile b')].filter((one) => ['right', 'bottom'].some((side) =>
                  one.getBoundingClientRect()[side] > one.closest('.tile').getBoundingClientRect()[side])).length
                """))
        .isEqualTo("0");
  }

  @Test
  void aKeyThatIsNotTextIsFoundAsItIsShownAndItsCommandGetsIt() throws Exception {
    String put = "etcdctl --endpoints=" + etcd.endpoint() + " put $'/raw/caf\\351\\001' found-it";
    assertThat(bash(put)).contains("OK");
    open("view=search&q=caf%5Cxe9%5Cx01").click("/raw/caf\\xe9\\x01").sees("One key", "etcdctl");
    assertThat(bash(valueOf("document.querySelector('.command code').innerText")))
        .contains("found-it");
  }

  private static String bash(String command) throws Exception {
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", command).redirectErrorStream(true);
    bash.environment()
        .merge(
            "PATH",
            Path.of(Programs.require("etcdctl")).getParent() + ":",
            (rest, own) -> own + rest);
    bash.environment().put("MEMBER", etcd.endpoint());
    return new String(bash.start().getInputStream().readAllBytes(), UTF_8);
  }

  @Test
  void arrowsEnterAndBackspaceWalkTheStoreAndKeepTheFocus() {
    open("view=storage").sees("configmaps").press("ArrowDown");
    hasFocusOn("configmaps").press("Enter");
    hasFocusOn("shop").press("ArrowRight");
    hasFocusOn(report(0)).press("ArrowDown").press("ArrowDown").press("ArrowUp");
    hasFocusOn(report(1)).press("Enter").sees("One key");
    browser.until(
        "a title",
        () ->
            valueOf("document.title")
                .equals("nightly-report-001 · shop · configmaps · Storage · Plimsoll"));
    browser.press("Backspace");
    hasFocusOn(report(1)).press("ArrowLeft");
    hasFocusOn("shop").press("Backspace");
    hasFocusOn("configmaps");
  }

  private static Browser hasFocusOn(String text) {
    return browser.until(
        "the focus on " + text, () -> valueOf("document.activeElement.innerText").equals(text));
  }

  @Test
  void aRefreshMovesRowsButKeepsSelectionFocusScrollAndWhatIsOpen() {
    IntStream.range(0, 20).forEach(n -> etcd.put("/registry/secrets/busy/token-" + n, 100 + n));
    String chosen = "/registry/secrets/busy/token-3";
    browser.resize(1400, 400);
    open("resource=secrets&namespace=busy").sees(chosen).click("1 member").sees("In use");
    browser.evaluate(
        """
        const link = [...document.querySelectorAll('td a')].find((a) => a.innerText === '%s');
        link.focus();
        getSelection().setBaseAndExtent(link.lastChild, 1, link.lastChild, 5);
        """
            .formatted(chosen));
    assertThat(valueOf("scrollY")).isNotEqualTo("0");

    etcd.put(chosen, 5_000);
    browser.sees("Of the store " + chosen, "at revision " + etcd.revision(), "In use");

    assertThat(valueOf("getSelection()")).isEqualTo("oken");
    assertThat(valueOf("document.activeElement.innerText")).isEqualTo(chosen);
    assertThat(valueOf("scrollY")).isNotEqualTo("0");
  }

  @Test
  void aClickIsNotLostWhenItsRowMovesUnderThePointer() {
    etcd.put("/registry/secrets/slow/first", 20);
    etcd.put("/registry/secrets/slow/second", 10);
    open("resource=secrets&namespace=slow").sees("<1% /registry/secrets/slow/second");
    // The next answer that has the new order is held back until the button is down.
    browser.evaluate(
        """
        const pressed = new Promise((resolve) => addEventListener('pointerdown', resolve));
        const realFetch = fetch;
        window.fetch = async (url, {headers}) => {
          const response = await realFetch(url, {headers});
          if ((await response.clone().text()).includes('"valueBytes":7777')) {
            window.isHeld = true;
            await pressed;
            window.isDrawn = new Promise((resolve) => setTimeout(resolve, 200));
          }
          return response;
        };
        """);
    etcd.put("/registry/secrets/slow/second", 7_777);
    browser.until("the new order", () -> valueOf("window.isHeld").equals("true"));

    browser.pressOn("/registry/secrets/slow/second").evaluate("window.isDrawn");
    browser.release().sees("One key", "Key /registry/secrets/slow/second");
  }

  @Test
  void anAlarmIsABannerWithAllItsStepsAndACommandCanBeCopied() throws IOException {
    try (Etcd full = Etcd.builder().flag("--quota-backend-bytes=2097152").start();
        PlimsollServer watching =
            Clients.onFreePorts().start(sources(full.endpoint()).set("etcd.quota-bytes", "2Mi"))) {
      browser
          .open(Clients.url(watching, Port.HTTP, "/#view=storage"))
          .sees("left of 2.0 MiB", "No change since the server started");
      assertThatThrownBy(
              () ->
                  IntStream.range(0, 100).forEach(n -> full.put("/registry/secrets/a/b", 300_000)))
          .hasMessageContaining("space exceeded");

      browser.sees(
          "etcd has raised NOSPACE",
          "Alarm: NOSPACE",
          "Disarm",
          "alarm disarm",
          "etcdctl compact " + full.revision());
      browser.sees("Up ", "% of its quota");
      assertThat(browser.text()).doesNotContain("Full in");
      assertThat(valueOf("document.querySelector('.bar .part').className")).contains("error");
      assertThat(Axe.violationsIn(browser)).isEmpty();
      String command = valueOf("document.querySelector('code').innerText");
      browser.click("Copy").sees("Copied").press("/").paste();
      assertThat(valueOf("document.activeElement.value"))
          .isEqualTo(command)
          .contains("etcdctl compact");
    }
  }

  @Test
  void withoutAQuotaNoBarClaimsThatTheStoreIsFull() {
    FakeStore store = new FakeStore();
    store.put("/pods/a", 10);
    try (PlimsollServer bare =
        Clients.onFreePorts().start(Plimsoll.builder().plugin(store).plugin(new StoragePlugin()))) {
      browser
          .open(Clients.url(bare, Port.HTTP, "/#view=storage"))
          .sees("The room left is not known");
      assertThat(valueOf("document.querySelector('.room .bar')")).isEqualTo("null");
    }
  }

  @Test
  void aLostSourceAndAHungServerAreToldApartAndTheFiguresAge() {
    try (TcpProxy toEtcd = TcpProxy.to(etcd.endpoint());
        PlimsollServer behind = Clients.onFreePorts().start(sources(toEtcd.url()));
        TcpProxy toServer = TcpProxy.to(Clients.url(behind, Port.HTTP, ""))) {
      browser.open(toServer.url()).sees("Every source is current", "configmaps");
      toEtcd.cut();
      browser.sees("Not current: etcd", "configmaps");
      browser.until("every age to grow", () -> !browser.text().matches(".*as of [0-4] s ago.*"));

      toEtcd.restore();
      toServer.stall();
      browser.sees("The server does not answer. Last heard", "configmaps");
      assertThat(browser.text()).doesNotContain("is current");
      toServer.restore();
      browser.sees("Every source is current");
    }
  }

  @Test
  void theFirstReadShowsAsProgressAndNotAsAFailure() {
    try (TcpProxy toEtcd = TcpProxy.to(etcd.endpoint())) {
      toEtcd.stall();
      try (PlimsollServer starting = Clients.onFreePorts().start(sources(toEtcd.url()))) {
        browser.open(Clients.url(starting, Port.HTTP, "/")).sees("The first read is under way…");
        assertThat(valueOf("document.querySelector('[role=alert]')")).isEqualTo("null");
        toEtcd.restore();
        browser.sees("configmaps");
      }
    }
  }

  @Test
  void aBackupIsNotCalledCurrent() throws IOException {
    Path backup = folder.resolve("backup.db");
    etcd.etcdctl("snapshot", "save", backup.toString());
    try (PlimsollServer past =
        PlimsollServer.builder()
            .bind(Port.HTTP, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .enable("storage")
            .start(Plimsoll.builder().discoverPlugins().set("etcd.snapshot", backup.toString()))) {
      browser.open(Clients.url(past, Port.HTTP, "/#view=storage"));

      browser.sees("Not live: read from a backup", "filling etcd? from a backup", "configmaps");
      assertThat(browser.text()).doesNotContain("is current", "s ago");

      browser.open(saved(Plimsoll.builder().discoverPlugins().set("etcd.snapshot", "" + backup)));

      browser.sees("Saved on", "filling etcd? from a backup", "configmaps");
      assertThat(browser.text()).doesNotContain("as of");
    }
  }

  @Test
  void aRefusedTokenIsCalledThat() throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "sesame");
    PlimsollServer.Builder guarded =
        PlimsollServer.builder()
            .bind(
                Port.HTTP,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Scratch.freePort()))
            .tokenFile(token);
    try (PlimsollServer first = guarded.serve(server.plimsoll())) {
      browser.open(Clients.url(first, Port.HTTP, "/").replace("//", "//jo:sesame@"));
      browser.sees("Every source is current", "configmaps");
    }
    Files.writeString(token, "barley");
    try (PlimsollServer second = guarded.serve(server.plimsoll())) {
      browser.sees("The server refused the token.");
    }
  }

  @Test
  void aNameIsTextAndCannotReorderItsNeighbours() throws IOException {
    for (String page :
        List.of(Clients.url(server, Port.HTTP, "/"), saved(sources(etcd.endpoint())))) {
      browser.open(page + "#resource=pods&namespace=odd").sees(MARKUP, "a\\u202egpj.exe");
      browser.click("/registry/pods/odd/a\\u202egpj.exe").sees("Value 90 B");
      assertThat(valueOf("document.title + document.body.innerText")).doesNotContain("\u202e");
    }
  }

  @Test
  void aSavedFileHasItsDateAndMarksDeletedKeys() throws IOException {
    etcd.put("/registry/secrets/old/gone", 3_072);
    etcd.delete("/registry/secrets/old/gone");
    Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    browser.open(
        saved(sources(etcd.endpoint()).set("follow", "false").set("etcd.history", "true")));

    browser.click("secrets").click("old").sees("/registry/secrets/old/gone deleted 3.0 KiB");
    assertThat(
            Instant.parse(browser.text().replaceFirst(".*Saved on (\\S+) (\\S+) UTC.*", "$1T$2Z")))
        .isBetween(before, Instant.now());
    browser.prefer("dark");
    String colour = "getComputedStyle(document.querySelector('%s.history')).backgroundColor";
    assertThat(valueOf(colour.formatted(".tile "))).isEqualTo(valueOf(colour.formatted(".swatch")));
    assertThat(valueOf("performance.getEntriesByType('resource').length")).isEqualTo("0");
  }

  @Test
  void aSavedFileSaysWhichKeysItLacks() throws IOException {
    FakeStore store = new FakeStore();
    IntStream.range(0, 19_999).forEach(n -> store.put("/large/" + n, 100));
    IntStream.range(0, 30_000).forEach(n -> store.put("/small/%05d".formatted(n), 20));
    store.put("/small/but-one", 100_000);

    browser.open(saved(Plimsoll.builder().plugin(store).plugin(new StoragePlugin())));

    browser.click("small").click("(no namespace)");
    browser.sees(
        "holds only 1 of the 30,001 keys here", "30,000 more " + Unit.BYTES.format(30_000 * 32));
  }

  @Test
  void itWorksByKeyboardInANarrowDarkWindow() throws IOException {
    browser.resize(360, 700).prefer("dark");
    open("")
        .sees("configmaps")
        .press("/")
        .type("Report-007 ")
        .sees("Key Size " + report(7))
        .press("ArrowDown");
    hasFocusOn(report(7)).press("Enter").sees("One key").click("shop").sees("375 more");

    assertThat(
            valueOf(
                "[...document.querySelectorAll('main *')].some((one) => !one.closest('.tile,"
                    + " .segments') && one.getBoundingClientRect().right > innerWidth)"))
        .isEqualTo("false");
    assertThat(valueOf("getComputedStyle(document.documentElement).backgroundColor"))
        .isEqualTo("rgb(17, 21, 28)");
    assertThat(valueOf("document.querySelector('.quiet').offsetHeight >= 40")).isEqualTo("true");
    assertThat(Axe.violationsIn(browser)).isEmpty();
  }
}
