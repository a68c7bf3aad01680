package dev.plimsoll.benchmarks.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.testkit.tools.Browser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Walks through the page in Chromium as an operator would, and times each click. Each round loads
 * the page afresh and looks at other objects, so that only a report on everything can be cached.
 */
public final class PageClicks {
  private static final double TARGET_MILLIS = 200;

  /** A cluster, which has a node for every 30 pods. */
  public record Size(int pods, int keys) {
    public static final Size LARGEST = new Size(150_000, 1_000_000);

    /** The smallest that fills a page of nodes, and leaves a next one. */
    public static final Size SMALL = new Size(900, 6_000);
  }

  private record Click(double millis, int bytes, int rowsFetched, int rowsShown) {}

  private final Size size;
  private final int rounds;
  private final Map<String, List<Click>> clicks = new LinkedHashMap<>();

  /** The clicks that lead to nothing but lists. */
  private final List<Click> ofLists = new ArrayList<>();

  /** The clicks that start a report on everything, which the server does not keep at hand. */
  private final Set<String> startingReports = new LinkedHashSet<>();

  /** For each of those, how long it took to show its progress or its answer. */
  private final List<Double> progressMillis = new ArrayList<>();

  public PageClicks(Size size, int rounds) {
    this.size = size;
    this.rounds = rounds;
  }

  public Ratios run() throws IOException {
    Plimsoll.Builder sources =
        MemoryCluster.of(size.pods)
            .builder()
            .plugin(new MemoryStore(size.pods, size.keys))
            .set("usage.source", "none");
    try (PlimsollServer server =
            PlimsollServer.builder()
                .bind(
                    PlimsollServer.Port.HTTP,
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .enable("check")
                .enable("storage")
                .enable("nodes")
                .enable("vpa")
                .start(sources);
        Browser browser = Browser.start()) {
      int port = requireNonNull(server.addresses().get(PlimsollServer.Port.HTTP)).getPort();
      String stopwatch =
          Resources.toString(Resources.getResource(PageClicks.class, "stopwatch.js"), UTF_8);
      for (int round = 0; round < rounds; round++) {
        browser.open("http://127.0.0.1:" + port + "/");
        awaitOverview(browser);
        browser.evaluate(stopwatch);
        walk(browser, round);
      }
    }
    return table();
  }

  private static void awaitOverview(Browser browser) {
    // The first read of the largest cluster may outlast the browser's patience.
    while (!browser.sees("What is wrong?").text().contains("Checked ")
        && browser.evaluate("!document.querySelector('[role=alert]')").asBoolean()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    }
    browser
        .sees("Every source is current")
        .sees("Requested on", "Nodes that could go")
        .sees("Checked ", "What could be deleted?");
  }

  private void walk(Browser browser, int round) {
    // The last namespaces' names start no other's, so a filter leaves only one.
    int workload =
        Math.floorMod(-(round + 1) * Generator.WORKLOADS, size.pods / Generator.REPLICAS);
    String namespace = Generator.namespaceOf(workload);
    String pod = namespace + "/" + Generator.podOf(workload, 0);

    time("The store by resource", browser.click("Storage"));
    time("A resource's namespaces", browser.click("events"));
    time("Filter the namespaces", enter(browser.click("Filter namespaces"), namespace));
    time("A namespace's keys", browser.click(namespace));
    time("The next page of keys", browser.click("Next"));
    browser.click("Storage").evaluate("window.measured");
    time("All keys", browser.click("Key"));
    time("The last page of all keys", browser.click("Last"));
    timeReport("The store by family", browser.click("Family"));

    time("Nodes", browser.click("Nodes"));
    ofLists.add(time("Sort the nodes", browser.click("Memory requested")));
    ofLists.add(time("The next page of nodes", browser.click("Next")));
    ofLists.add(time("Capacity by pool", browser.click("Capacity")));
    ofLists.add(timeReport("Capacity by workload", browser.click("Workload")));
    ofLists.add(timeReport("Workloads", browser.click("Workloads")));
    ofLists.add(timeReport("Findings and VPAs", browser.click("Autoscalers")));

    timeReport("VPA savings", browser.click("VPA savings"));
    timeReport("Pending pods", browser.click("Pending pods"));
    browser.click("Drain");
    browser.click("A node or a selector").type(Generator.node(round));
    timeReport("A node's drain", browser.click("Add"));
    ofLists.add(time("The findings of check", browser.click("Check")));
    ofLists.add(time("Search", enter(browser.press("/"), pod)));
    time("A pod", browser.click(pod));
    time("Its Deployment", browser.click(namespace + "/" + Generator.nameOf(workload)));
    time(
        "A node and its pods",
        browser.click(Generator.node(workload / Generator.WORKLOADS * Generator.REPLICAS)));
    if (round == rounds - 1) {
      // It comes last and is not waited for, since it would take the cores from any later click.
      progressMillis.add(browser.click("Plan").evaluate("window.responded").asDouble());
    }
  }

  private static Browser enter(Browser browser, String text) {
    browser.evaluate("enter('" + text + "')");
    return browser;
  }

  private Click timeReport(String what, Browser browser) {
    startingReports.add(what);
    progressMillis.add(browser.evaluate("window.responded").asDouble());
    return time(what, browser);
  }

  private Click time(String what, Browser browser) {
    JsonNode measured = browser.evaluate("window.measured");
    if (!measured.path("failure").asString().isEmpty() || measured.path("bytes").asInt() == 0) {
      throw new IllegalStateException(what + " gave no answer: " + browser.text());
    }
    Click click =
        new Click(
            measured.path("millis").asDouble(),
            measured.path("bytes").asInt(),
            measured.path("rowsFetched").asInt(),
            measured.path("rowsShown").asInt());
    clicks.computeIfAbsent(what, first -> new ArrayList<>()).add(click);
    return click;
  }

  private Ratios table() {
    Ratios table = new Ratios();
    Ratios.Target within = Ratios.Target.atMost(1);
    clicks.forEach(
        (what, each) -> {
          double median =
              each.stream().mapToDouble(Click::millis).sorted().toArray()[each.size() / 2];
          table.add(what + "; a click : the target", "ms", median, TARGET_MILLIS, within);
          if (startingReports.contains(what)) {
            table.add(
                what + ", first time : the target",
                "ms",
                each.get(0).millis,
                TARGET_MILLIS,
                within);
          }
        });
    table.add(
        "Progress of a report; the slowest to show : the target",
        "ms",
        Collections.max(progressMillis),
        TARGET_MILLIS,
        within);
    table.add(
        "Rows of lists; fetched : shown",
        "",
        ofLists.stream().mapToInt(Click::rowsFetched).sum(),
        ofLists.stream().mapToInt(Click::rowsShown).sum(),
        within);
    IntSummaryStatistics bytes =
        clicks.values().stream().flatMap(List::stream).mapToInt(Click::bytes).summaryStatistics();
    table.add(
        "Fetched by a click; the most : the mean",
        "kB",
        bytes.getMax() / 1e3,
        bytes.getAverage() / 1e3,
        Ratios.Target.NONE);
    return table;
  }
}
