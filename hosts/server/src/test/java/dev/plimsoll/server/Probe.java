package dev.plimsoll.server;

import dev.plimsoll.server.PlimsollServer.Port;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One request, and where its answer shows a number that is being written.
 *
 * @param number a pattern whose first group is the number; of several matches the greatest counts
 */
record Probe(
    PlimsollServer server,
    Port port,
    String path,
    String whenWhole,
    String number,
    History history) {
  /** An answer, with the time at which it was asked for. */
  record Answer(Probe probe, long askedAt, String text) {
    boolean isOk() {
      return text.startsWith("HTTP/1.1 200");
    }

    boolean claimsToBeWhole() {
      return text.contains(probe.whenWhole);
    }

    long value() {
      return Pattern.compile(probe.number)
          .matcher(text)
          .results()
          .mapToLong(match -> (long) Double.parseDouble(match.group(1)))
          .max()
          .orElse(History.ABSENT);
    }

    boolean heldSince(long time) {
      return probe.history.mayHaveHeld(value(), time);
    }

    @Override
    public String toString() {
      return "%s, read by %s, gave %d in %s"
          .formatted(
              probe.path, probe.number, value(), text.substring(0, Math.min(text.length(), 4_000)));
    }
  }

  /** Returns probes of each report and of the metrics. */
  static List<Probe> allOf(PlimsollServer server, FaultyCluster cluster) {
    String deployment = "\"name\":\"web\",[^}]*\"replicas\":(\\d+)";
    return List.of(
        api(server, "nodes", "\"allocatable\":(\\d+)0{9}", cluster.nodeCpu),
        api(server, "replicas", deployment, cluster.replicas),
        api(server, "replicas", deployment.replace("web", "w"), cluster.widgetReplicas),
        api(server, "replicas?object=deploy/web&namespace=default", deployment, cluster.replicas),
        api(server, "vpa/audit", "default/step-(\\d+)", cluster.vpaTarget),
        ofStorage(server, cluster),
        new Probe(
            server,
            Port.METRICS,
            "/metrics",
            "plimsoll_report_complete{report=\"nodes\"} 1",
            "plimsoll_node_allocatable\\{[^}]*\"cpu\"[^}]*} (\\S+)",
            cluster.nodeCpu));
  }

  static Probe ofStorage(PlimsollServer server, FaultyCluster cluster) {
    return api(
        server, "storage?by=key&resource=pods&top=10000", "default/step-(\\d+)", cluster.newestPod);
  }

  private static Probe api(PlimsollServer server, String route, String number, History history) {
    return new Probe(server, Port.HTTP, "/api/v1/" + route, "\"complete\":true", number, history);
  }

  Answer ask() {
    long now = System.nanoTime();
    try {
      return new Answer(this, now, Clients.send(server, port, "GET " + path));
    } catch (IOException e) {
      throw new UncheckedIOException(path + " was not answered", e);
    }
  }
}
