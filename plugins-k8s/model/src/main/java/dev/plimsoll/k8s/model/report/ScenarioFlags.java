package dev.plimsoll.k8s.model.report;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options by which a report is asked about the cluster after a change. They all combine. */
public final class ScenarioFlags {
  public static final Option<String> WITHOUT =
      nodes("without", "Drain these nodes: NODE[,NODE], or a selector such as zone=a. Repeatable.");
  public static final Option<String> LOSE =
      nodes("lose", "Have these nodes fail at once, whatever the budgets say. As for --without.");
  public static final Option<String> ADD_NODES =
      Option.of(
              Setting.text(
                  "add-nodes",
                  "Add so many empty nodes like this one, with their DaemonSets. Repeatable."))
          .withLabel("NODE=COUNT")
          .naming(Kinds.NODE);
  public static final Option<Boolean> WITH_VPA =
      Option.flag("with-vpa", "Give every pod what its VPA proposes, whatever the mode.");

  /** No node's name has any of these characters. */
  private static final Pattern SELECTOR_SIGN = Pattern.compile("[=!(<>/]");

  private static final Pattern KIND_PREFIX = Pattern.compile("(^|,)\\s*(no|nodes?)/");
  private static final Pattern NODE_AND_COUNT =
      Pattern.compile("\\s*(?:(?:no|nodes?)/)?([^=\\s]+)\\s*=\\s*([1-9]\\d{0,5})\\s*");

  private ScenarioFlags() {}

  private static Option<String> nodes(String name, String description) {
    return Option.of(Setting.text(name, description)).withLabel("NODES").naming(Kinds.NODE);
  }

  /** Returns the changes to nodes that the arguments ask for. */
  public static Scenario ofNodes(Arguments arguments, ReportContext context) {
    Scenario scenario = Scenario.NONE;
    if (!arguments.has(WITHOUT) && !arguments.has(LOSE) && !arguments.has(ADD_NODES)) {
      return scenario;
    }
    // These are the fields that the forecast will want, so that the nodes are listed once.
    Lister lister =
        context
            .listers()
            .lister(Kinds.NODE, NodeState.FIELDS.and(Projection.of("status.capacity")));
    NodeSurvey.requireNodes(arguments, context);
    List<KubeObject> nodes = lister.all();
    for (String text : arguments.all(WITHOUT)) {
      scenario = scenario.draining(named(WITHOUT, text, nodes));
    }
    for (String text : arguments.all(LOSE)) {
      scenario = scenario.losing(named(LOSE, text, nodes));
    }
    for (String text : arguments.all(ADD_NODES)) {
      for (String one : Splitter.on(',').split(text)) {
        Matcher parts = NODE_AND_COUNT.matcher(one);
        if (!parts.matches()) {
          throw PlimsollException.invalidArgument(
              "--add-nodes: \""
                  + one
                  + "\" is not a node and a count from 1 to "
                  + ForecastOf.MOST_NODES
                  + ", such as worker-1=2");
        }
        scenario =
            scenario.adding(
                named(ADD_NODES, parts.group(1), nodes).get(0), Integer.parseInt(parts.group(2)));
      }
    }
    return scenario;
  }

  /**
   * Returns all the changes that the arguments ask for, but for manifests, which lie over the
   * cluster.
   */
  public static Scenario of(Arguments arguments, ReportContext context) {
    Scenario scenario = ofNodes(arguments, context);
    return arguments.get(WITH_VPA) ? scenario.adoptingProposals() : scenario;
  }

  /** Returns whether manifests lie over the cluster that bring pods, or room for them. */
  public static boolean hasRelease(ReportContext context) {
    return Applied.KINDS.stream()
        .flatMap(kind -> context.listers().overlaid(kind, Projection.NONE).stream())
        .anyMatch(object -> object.origin().isPresent());
  }

  /**
   * Asks for a forecast that the report cannot do without, and notes what could not be read for it.
   */
  public static Forecast forecast(Scenario scenario, ReportContext context) {
    Resolution<Forecast> answer = context.require(new ForecastOf(scenario));
    answer.reasons().forEach(context::incomplete);
    return answer
        .answer()
        .orElseThrow(
            () -> {
              Reason why = answer.reasons().get(0);
              return why.code().equals(ForecastOf.TOO_LARGE)
                  ? PlimsollException.invalidArgument(why.message())
                  : why.toFailure();
            });
  }

  /** Returns the nodes that one value of an option means. */
  private static List<String> named(Option<String> option, String text, List<KubeObject> nodes) {
    String bare = KIND_PREFIX.matcher(text).replaceAll("$1");
    if (SELECTOR_SIGN.matcher(bare).find()) {
      return selected(option, text, nodes);
    }
    List<String> names = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(bare);
    if (names.isEmpty()) {
      throw PlimsollException.invalidArgument(
          "--" + option.name() + ": name a node, or give a selector");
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

  private static List<String> selected(Option<String> option, String text, List<KubeObject> nodes) {
    LabelSelector selector;
    try {
      selector = LabelSelector.parse(text);
    } catch (IllegalArgumentException e) {
      throw PlimsollException.invalidArgument("--" + option.name() + ": " + e.getMessage());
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
}
