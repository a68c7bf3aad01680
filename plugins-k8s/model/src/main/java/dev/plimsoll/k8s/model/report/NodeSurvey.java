package dev.plimsoll.k8s.model.report;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One report's reading of nodes and their pods. It tells the context what could not be counted. */
public final class NodeSurvey {
  public static final Option<String> USAGE =
      Option.forSetting(
              "usage", "usage.source", "metrics (the default), kubelet, declared or none.")
          .withLabel("SOURCE")
          .withChoices(List.of("metrics", "kubelet", "declared", "none"));

  /** Usage may take a request to each node, so several nodes are asked about at once. */
  private static final int AT_ONCE = 16;

  private final ReportContext context;
  private final Listers listers;
  private final Lister pods;
  private final boolean ofOneNode;

  private NodeSurvey(ReportContext context, boolean ofOneNode) {
    this.context = context;
    this.ofOneNode = ofOneNode;
    listers = context.listers();
    pods = listers.lister(Kinds.POD, Projection.of("spec.nodeName"));
  }

  /** Starts to list pods, with the fields that have been declared so far. */
  public static NodeSurvey start(Arguments arguments, ReportContext context) {
    NodeSurvey survey = new NodeSurvey(context, false);
    survey.pods.start();
    requireNodes(arguments, context);
    return survey;
  }

  /** Returns a survey that reads the pods of only the node that it is asked about. */
  public static NodeSurvey ofOneNode(Arguments arguments, ReportContext context) {
    requireNodes(arguments, context);
    return new NodeSurvey(context, true);
  }

  /** Refuses files that have no nodes, of which every answer would mislead. */
  public static void requireNodes(Arguments arguments, ReportContext context) {
    Listers listers = context.listers();
    if (!listers.coverage().isExhaustive()
        && !arguments.isRemote()
        && listers.lister(Kinds.NODE, Projection.NONE).all().isEmpty()) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT,
          "the files have no nodes; add the output of `kubectl get nodes -o json`");
    }
  }

  /**
   * Returns a row for each node, in order.
   *
   * @throws PlimsollException if pods cannot be listed, in which case no figure can be given
   */
  public List<NodeRow> summarise(List<KubeObject> nodes, boolean withPods) {
    // In files, a malformed pod may have been meant for this node.
    boolean byNode = ofOneNode && listers.coverage().isExhaustive();
    for (KubeObject pod : byNode ? pods.by(Index.NODE, nodes.get(0).name()) : pods.all()) {
      pod.defect().ifPresent(defect -> context.incomplete(Reason.malformed(pod, defect)));
    }
    listers
        .namespace()
        .map(only -> "only the pods of namespace " + only + " are counted")
        .ifPresent(gap -> context.incomplete(new Reason(Reason.UNAVAILABLE, gap, "")));
    List<NodeRow> rows = resolveAll(nodes, withPods);
    rows.stream()
        .flatMap(node -> node.reasons().stream())
        .filter(reason -> !reason.code().equals(UsageOf.NO_USAGE))
        .forEach(context::incomplete);
    return rows;
  }

  private List<NodeRow> resolveAll(List<KubeObject> nodes, boolean withPods) {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            AT_ONCE,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("plimsoll-nodes-%d").build());
    try {
      List<CompletableFuture<NodeRow>> rows = new ArrayList<>();
      for (KubeObject node : nodes) {
        rows.add(
            CompletableFuture.supplyAsync(
                () ->
                    NodeRow.of(
                        node.name(), context.resolve(new NodeSummaryOf(node.name())), withPods),
                threads));
      }
      return rows.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdownNow();
    }
  }

  /** Returns the result with a word on which pods the files hold, if it is from files. */
  public Result withHints(Result result) {
    return new Excerpts(context).withPodNamespaces(result);
  }
}
