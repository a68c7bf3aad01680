package dev.plimsoll.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import dev.plimsoll.testkit.tools.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real Prometheus that takes one server for a fleet of three clusters. The first has one replica
 * of it and the second two, so a query that counts replicas tells them apart. The third has lost
 * every series but one of a plugin's.
 */
record Prometheus(Child process, String address) implements AutoCloseable {
  static final String DROPPED = "dropped";

  /** Gives the series the labels that the Prometheus operator would for a ServiceMonitor. */
  static Prometheus scraping(String url, JsonNode monitor, Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yaml"),
            """
            global: {scrape_interval: 1s, evaluation_interval: 1s}
            scrape_configs:
              - job_name: %2$s
                honor_labels: %4$s
                static_configs:
                  - {targets: ["%1$s"], labels: {namespace: %3$s, cluster: one, instance: a, pod: a}}
                  - {targets: ["%1$s"], labels: {namespace: %3$s, cluster: two, instance: a, pod: a}}
                  - {targets: ["%1$s"], labels: {namespace: %3$s, cluster: two, instance: b, pod: b}}
                  - {targets: ["%1$s"], labels: {namespace: %3$s, cluster: dropped, instance: a, pod: a}}
                metric_relabel_configs:
                  - {action: keep, source_labels: [cluster, report], regex: "(one|two);.*|.*;acme"}
            """
                .formatted(
                    URI.create(url).getAuthority(),
                    monitor.requiredAt("/metadata/name"),
                    monitor.requiredAt("/metadata/namespace"),
                    monitor.requiredAt("/spec/endpoints/0/honorLabels")));
    String address = "127.0.0.1:" + Scratch.freePort();
    return new Prometheus(
        Child.start(
            List.of(
                Programs.require("prometheus"),
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("series"),
                "--web.listen-address=" + address),
            folder.resolve("prometheus.log")),
        address);
  }

  /** Returns the alerts whose condition holds, having checked that two replicas raise no more. */
  Set<String> firing(JsonNode rules) {
    Set<String> alerts = new TreeSet<>();
    for (JsonNode rule : rules) {
      Map<String, List<Double>> found = query(rule.required("expr").asString());
      List<Double> ofTwo = found.getOrDefault("two", List.of());
      assertThat(ofTwo).as("%s", rule).hasSameSizeAs(found.getOrDefault("one", List.of()));
      if (!ofTwo.isEmpty()) {
        alerts.add(rule.required("alert").asString());
      }
    }
    return alerts;
  }

  /**
   * Checks that each query gives data of the chosen cluster alone, and no more for two replicas.
   */
  void assertDraws(JsonNode dashboard) {
    JsonNode variable = dashboard.requiredAt("/templating/list/1");
    String series =
        variable
            .required("query")
            .asString()
            .replaceFirst("label_values\\((\\w+), cluster\\)", "$1");
    assertThat(query(series)).containsOnlyKeys("one", "two", DROPPED);
    assertThat(dashboard.findValuesAsString("expr"))
        .isNotEmpty()
        .allSatisfy(
            expression -> {
              String query = expression.replaceAll("\\$__(range|rate_interval)", "5m");
              assertThat(query(query.replace("$cluster", variable.required("allValue").asString())))
                  .isNotEmpty();
              List<Double> ofOne = valuesOf(query, "one");
              List<Double> ofTwo = valuesOf(query, "two");
              assertThat(ofTwo).hasSameSizeAs(ofOne);
              // Each replica is scraped at a moment of its own, so rates differ a little.
              assertThat(sum(ofTwo)).isBetween(sum(ofOne) / 1.5, sum(ofOne) * 1.5);
            });
  }

  private List<Double> valuesOf(String query, String cluster) {
    Map<String, List<Double>> found = query(query.replace("$cluster", cluster));
    assertThat(found).containsOnlyKeys(cluster);
    return found.get(cluster);
  }

  private static double sum(List<Double> values) {
    return values.stream().mapToDouble(value -> value).sum();
  }

  /** Returns the values that a query has now, by cluster. */
  Map<String, List<Double>> query(String query) {
    URI uri =
        URI.create("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
    try (InputStream answer = uri.toURL().openStream()) {
      Map<String, List<Double>> byCluster = new TreeMap<>();
      for (JsonNode sample : new JsonMapper().readTree(answer).requiredAt("/data/result")) {
        byCluster
            .computeIfAbsent(sample.at("/metric/cluster").asString(""), first -> new ArrayList<>())
            .add(Double.valueOf(sample.requiredAt("/value/1").asString()));
      }
      return byCluster;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
