package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.node.NodeOrder;
import dev.plimsoll.reports.internal.node.NodesResult;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.storage.Grouping;
import dev.plimsoll.reports.internal.storage.Query;
import dev.plimsoll.reports.internal.storage.SortKey;
import dev.plimsoll.reports.internal.storage.StorageResult;
import dev.plimsoll.reports.internal.vpa.ExplainResult;
import dev.plimsoll.reports.internal.vpa.Subjects;
import dev.plimsoll.reports.internal.workload.ReplicasResult;
import dev.plimsoll.server.PlimsollServer.Part;
import dev.plimsoll.server.internal.Parts;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One request to {@code /api/v1}. Its parameters are the command line's flags. */
final class Api {
  private static final int MOST_KEYS = 10_000;
  private static final Set<ResourceKind> ASKED_ABOUT =
      Set.of(
          Kinds.POD, Kinds.DAEMON_SET, Kinds.JOB, Kinds.CRON_JOB, AutoscalerOf.VPA, Katalyst.VPA);

  private final Parts parts;
  private final Map<String, String> parameters = new HashMap<>();

  Api(Parts parts, String query) {
    this.parts = parts;
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      String[] halves = pair.split("=", 2);
      parameters.put(
          URLDecoder.decode(halves[0], UTF_8),
          halves.length == 2 ? URLDecoder.decode(halves[1], UTF_8) : "true");
    }
  }

  Optional<Result> answer(String path) {
    return Optional.ofNullable(
        switch (path) {
          case "/api/v1/status" -> new Status(parts);
          case "/api/v1/storage" -> storage();
          case "/api/v1/nodes" -> nodes();
          case "/api/v1/replicas" -> replicas();
          case "/api/v1/vpa/explain" -> explain();
          case "/api/v1/vpa/audit" -> audit();
          default -> null;
        });
  }

  private Result storage() {
    accept(Part.STORAGE, "by", "resource", "namespace", "top", "sortBy");
    Grouping by =
        Stream.of(Grouping.values())
            .filter(grouping -> grouping.name().equalsIgnoreCase(given("by").orElse("resource")))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("by is resource, namespace or key"));
    if (by == Grouping.KEY && given("top").isPresent() && top(0) > MOST_KEYS) {
      throw new IllegalArgumentException("top is at most " + MOST_KEYS + " by key");
    }
    Query query =
        new Query(
            by,
            given("resource"),
            given("namespace"),
            given("sortBy").map(SortKey::parse).orElse(SortKey.TOTAL_BYTES),
            top(by == Grouping.KEY ? MOST_KEYS : Integer.MAX_VALUE));
    return new StorageResult(
        parts.plimsoll().storage(), query, Optional.of(parts.rates().latest()));
  }

  private Result nodes() {
    accept(Part.NODES, "name", "selector", "pods", "sortBy");
    return parameters.isEmpty()
        ? parts.nodes()
        : NodesResult.of(
            cluster(), given("name"), new NodeOrder(given("sortBy").orElse("name")), wantsPods());
  }

  private Result replicas() {
    accept(Part.NODES, "object", "namespace", "selector", "pods");
    return ReplicasResult.of(clusterOfWorkloads(), given("object").stream().toList(), wantsPods());
  }

  /** A request must not be able to start a watch on any type that it likes, such as Secrets. */
  private Cluster clusterOfWorkloads() {
    Cluster cluster = cluster();
    given("object").stream()
        .flatMap(object -> Splitter.on(',').splitToStream(object.replaceFirst("/.*", "")))
        .map(cluster::kind)
        .forEach(
            kind -> {
              if (!ASKED_ABOUT.contains(kind.anyVersion())
                  && !cluster.listers().type(kind).map(ResourceType::scalable).orElse(false)) {
                throw new IllegalArgumentException(kind + " is not a workload");
              }
            });
    return cluster;
  }

  private Result explain() {
    accept(Part.VPA, "object", "namespace", "selector", "top");
    Cluster cluster = clusterOfWorkloads();
    return ExplainResult.of(
        cluster,
        Subjects.pods(cluster, given("object").orElse("")).stream()
            .limit(top(Integer.MAX_VALUE))
            .toList());
  }

  private Result audit() {
    accept(Part.VPA);
    return parts.audit();
  }

  private void accept(Part part, String... names) {
    if (!Set.of(names).containsAll(parameters.keySet())) {
      throw new IllegalArgumentException("the parameters here are " + List.of(names));
    }
    parts.require(part);
  }

  private Cluster cluster() {
    return new Cluster(
        parts.plimsoll(),
        LabelSelector.parse(given("selector").orElse("")),
        false,
        given("namespace"));
  }

  private boolean wantsPods() {
    return given("pods").map(Setting.flag("pods", "")::parse).orElse(false);
  }

  private int top(int otherwise) {
    return given("top").map(Setting.count("top", "")::parse).orElse(otherwise);
  }

  private Optional<String> given(String name) {
    return Optional.ofNullable(parameters.get(name));
  }
}
