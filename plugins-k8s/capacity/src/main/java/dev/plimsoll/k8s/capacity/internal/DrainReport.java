package dev.plimsoll.k8s.capacity.internal;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.plimsoll.api.k8s.DrainOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.report.NodeSurvey;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.View;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** {@code plimsoll capacity --without}: where the pods of some nodes could go. */
final class DrainReport {
  static final Option<String> WITHOUT =
      Option.of(
              Setting.text(
                  "without",
                  "Place the pods of these nodes on the others: NODE[,NODE], or a selector such as"
                      + " zone=a. Repeatable."))
          .withLabel("NODES")
          .naming(Kinds.NODE);

  /** No node's name has any of these characters. */
  private static final Pattern SELECTOR_SIGN = Pattern.compile("[=!(<>/]");

  private static final Pattern KIND_PREFIX = Pattern.compile("(^|,)\\s*(no|nodes?)/");

  private DrainReport() {}

  static Result run(Arguments arguments, ReportContext context) {
    NodeSurvey.requireNodes(arguments, context);
    List<KubeObject> all = context.listers().lister(Kinds.NODE, Projection.NONE).all();
    Set<String> nodes = new TreeSet<>();
    arguments.all(WITHOUT).forEach(text -> nodes.addAll(named(text, all)));
    List<Placement> moved =
        Placements.ask(new DrainOf(List.copyOf(nodes)), context).stream()
            .filter(
                pod ->
                    arguments
                        .find(Option.NAMESPACE)
                        .map(pod.pod().namespace()::equals)
                        .orElse(true))
            .toList();
    return Placements.result(moved, new Fields().put("without", nodes))
        .withView(view -> write(view, nodes.size(), moved));
  }

  /** Returns the nodes that one value of the option means. */
  private static List<String> named(String text, List<KubeObject> nodes) {
    String bare = KIND_PREFIX.matcher(text).replaceAll("$1");
    if (SELECTOR_SIGN.matcher(bare).find()) {
      return selected(text, nodes);
    }
    List<String> names = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(bare);
    if (names.isEmpty()) {
      throw PlimsollException.invalidArgument("--without: name a node, or give a selector");
    }
    Set<String> known = nodes.stream().map(KubeObject::name).collect(toSet());
    for (String name : names) {
      if (!known.contains(name)) {
        throw new PlimsollException(
            PlimsollException.Code.INVALID_INPUT, "there is no Node \"" + name + '"');
      }
    }
    return names;
  }

  private static List<String> selected(String text, List<KubeObject> nodes) {
    LabelSelector selector;
    try {
      selector = LabelSelector.parse(text);
    } catch (IllegalArgumentException e) {
      throw PlimsollException.invalidArgument("--without: " + e.getMessage());
    }
    List<String> names =
        nodes.stream()
            .filter(node -> selector.matches(node.labels()))
            .map(KubeObject::name)
            .toList();
    if (names.isEmpty()) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT, "no node matches " + selector);
    }
    return names;
  }

  /** A person sees the pods that need attention, and all of them with {@code -o wide}. */
  private static void write(View view, int nodes, List<Placement> moved) {
    view.paragraph(
        "Draining %s moves %s. %s Bare: %,d. Blocked by a budget: %,d."
            .formatted(
                Placements.count(nodes, "node"),
                Placements.count(moved.size(), "pod"),
                Placements.tally(moved),
                Placements.having(moved, Placement.BARE_POD),
                Placements.having(moved, Placement.DISRUPTION_BUDGET)));
    List<Placement> notable = moved.stream().filter(pod -> !pod.obstacles().isEmpty()).toList();
    boolean all = view.isWide() || !view.hasHeadings() || moved.size() <= Placements.SCREENFUL;
    view.gap().rows(Placements.table(all ? moved : notable, true));
    if (!all && notable.size() < moved.size()) {
      view.gap().line("-o wide also lists the pods that simply fit.");
    }
    Placements.explain(view, notable);
  }
}
