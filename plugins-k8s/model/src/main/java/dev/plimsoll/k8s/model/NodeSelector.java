package dev.plimsoll.k8s.model;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A required node affinity, which a node meets if it meets every requirement of any one term. */
public record NodeSelector(List<List<Requirement>> terms) {
  public static final NodeSelector ANY = new NodeSelector(List.of(List.of()));

  private static final List<String> OPERATORS =
      List.of("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,18}");

  /** A condition on one label or, if {@code onName}, on the node's name. */
  public record Requirement(boolean onName, String key, String operator, List<String> values) {
    public static Requirement of(Value expression, boolean onName) {
      String operator = expression.get("operator").text();
      if (!OPERATORS.contains(operator)) {
        throw expression.get("operator").malformed("is not one of " + String.join(", ", OPERATORS));
      }
      return new Requirement(
          onName,
          expression.get("key").text(),
          operator,
          expression.get("values").elements().stream()
              .map(one -> one.scalar().orElse(""))
              .toList());
    }

    public boolean isMetBy(NodeState node) {
      String actual = onName ? node.name() : node.labels().get(key);
      return switch (operator) {
        case "In" -> actual != null && values.contains(actual);
        case "NotIn" -> actual == null || !values.contains(actual);
        case "Exists" -> actual != null;
        case "DoesNotExist" -> actual == null;
        default -> actual != null && isBeyondBound(actual);
      };
    }

    private boolean isBeyondBound(String actual) {
      return values.size() == 1 && isBeyond(actual, operator, values.get(0));
    }

    @Override
    public String toString() {
      return key + " " + operator + (values.isEmpty() ? "" : " " + values);
    }
  }

  /** Reads a selector. A missing one admits every node, and an empty term admits none. */
  public static NodeSelector of(Value selector) {
    if (!selector.isPresent()) {
      return ANY;
    }
    return ofTerms(selector.get("nodeSelectorTerms").elements());
  }

  static NodeSelector ofTerms(List<Value> written) {
    List<List<Requirement>> terms = new ArrayList<>();
    for (Value term : written) {
      List<Requirement> all = new ArrayList<>();
      term.get("matchExpressions").elements().forEach(one -> all.add(Requirement.of(one, false)));
      term.get("matchFields").elements().forEach(one -> all.add(Requirement.of(one, true)));
      if (!all.isEmpty()) {
        terms.add(List.copyOf(all));
      }
    }
    return new NodeSelector(List.copyOf(terms));
  }

  /** Reads a pod's {@code nodeSelector}. */
  public static NodeSelector ofLabels(Value labels) {
    List<Requirement> all = new ArrayList<>();
    labels
        .textMembers()
        .forEach((key, value) -> all.add(new Requirement(false, key, "In", List.of(value))));
    return new NodeSelector(List.of(List.copyOf(all)));
  }

  /** The scheduler matches a volume's affinity against a node's labels alone. */
  public NodeSelector ignoringNames() {
    return new NodeSelector(
        terms.stream().map(term -> term.stream().filter(one -> !one.onName).toList()).toList());
  }

  /** Returns the one node that every term names, as a DaemonSet's pod does. */
  public Optional<String> pin() {
    String pin = null;
    for (List<Requirement> term : terms) {
      String named = null;
      for (Requirement one : term) {
        if (one.onName && one.operator.equals("In") && one.values.size() == 1) {
          named = one.values.get(0);
        }
      }
      if (named == null || (pin != null && !pin.equals(named))) {
        return Optional.empty();
      }
      pin = named;
    }
    return Optional.ofNullable(pin);
  }

  public boolean admits(NodeState node) {
    for (List<Requirement> term : terms) {
      if (meetsAll(term, node)) {
        return true;
      }
    }
    return false;
  }

  private static boolean meetsAll(List<Requirement> term, NodeState node) {
    for (Requirement requirement : term) {
      if (!requirement.isMetBy(node)) {
        return false;
      }
    }
    return true;
  }

  /** Returns, in words, what a node lacks for the term that it comes nearest to. */
  public String unmetBy(NodeState node) {
    return terms.stream()
        .map(term -> term.stream().filter(one -> !one.isMetBy(node)).toList())
        .min(comparingInt(List::size))
        .map(unmet -> unmet.stream().map(Requirement::toString).collect(joining(" and ")))
        .orElse("an empty term");
  }

  /** Compares by {@code Gt} or {@code Lt}. What is no integer meets neither. */
  static boolean isBeyond(String actual, String operator, String bound) {
    if (!INTEGER.matcher(bound).matches() || !INTEGER.matcher(actual).matches()) {
      return false;
    }
    int order = Long.compare(Long.parseLong(actual), Long.parseLong(bound));
    return operator.equals("Gt") ? order > 0 : order < 0;
  }
}
