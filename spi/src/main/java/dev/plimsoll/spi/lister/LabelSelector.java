package dev.plimsoll.spi.lister;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition on labels, in Kubernetes' grammar. Immutable. */
public final class LabelSelector {
  private static final Comparator<Term> BY_KEY = comparing(Term::key);

  /** The selector with no conditions, which matches everything. */
  public static final LabelSelector EVERYTHING = new LabelSelector(new ArrayList<>());

  private static final int LONGEST_NAME = 63;
  private static final Pattern PREFIX = Pattern.compile("[a-z0-9][-a-z0-9.]{0,252}");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
  private static final Pattern TERM =
      Pattern.compile(
          "\\G\\s*+(?:!\\s*+(?<absent>[^\\s,]++)|(?<key>[^\\s,=!<>()]++)\\s*+"
              + "(?:(?<sign>==|=|!=|<|>)\\s*+(?<value>[^\\s,]*+)|(?<set>in|notin)\\s*+\\((?<values>[^)]*+)\\))?)\\s*+(?:,(?!$)|$)");

  /** Its values are sorted and distinct. */
  private record Term(String key, String operator, List<String> values) {
    static Term of(String key, String operator, List<String> values) {
      int slash = key.indexOf('/');
      if (!isName(key.substring(slash + 1))
          || (slash >= 0 && !PREFIX.matcher(key).region(0, slash).matches())) {
        throw new IllegalArgumentException('"' + key + "\" is not a label's key");
      }
      boolean numeric = operator.equals("<") || operator.equals(">");
      for (String value : values) {
        if (!(numeric ? NUMBER.matcher(value).matches() : value.isEmpty() || isName(value))) {
          throw new IllegalArgumentException(
              '"' + value + "\" is not a value for " + key + operator.stripTrailing());
        }
      }
      return new Term(
          key, operator, List.copyOf(values.size() < 2 ? values : new TreeSet<>(values)));
    }

    /** A selector is read for each pod that is asked about, so this is not a pattern. */
    private static boolean isName(String text) {
      int last = text.length() - 1;
      for (int i = 0; i <= last; i++) {
        char c = text.charAt(i);
        boolean alphanumeric = c < 0x80 && Character.isLetterOrDigit(c);
        if (!alphanumeric && (i == 0 || i == last || "-_.".indexOf(c) < 0)) {
          return false;
        }
      }
      return last >= 0 && last < LONGEST_NAME;
    }

    private boolean has(@Nullable String label) {
      return label != null && Collections.binarySearch(values, label) >= 0;
    }

    boolean matches(@Nullable String label) {
      return switch (operator) {
        case "" -> label != null;
        case "!" -> label == null;
        case "=", " in " -> has(label);
        case "!=", " notin " -> !has(label);
        default ->
            label != null
                && NUMBER.matcher(label).matches()
                && Long.compare(Long.parseLong(label), Long.parseLong(values.get(0)))
                    == (operator.equals(">") ? 1 : -1);
      };
    }

    @Override
    public String toString() {
      String list = String.join(",", values);
      return operator.equals("!")
          ? "!" + key
          : key + operator + (operator.startsWith(" ") ? "(" + list + ")" : list);
    }
  }

  private final List<Term> terms;

  /** Takes the list as its own. */
  private LabelSelector(List<Term> terms) {
    terms.sort(BY_KEY);
    this.terms = terms;
  }

  /**
   * Parses what kubectl's {@code -l} takes, such as {@code app=web,tier in (a,b),!canary}.
   *
   * @throws IllegalArgumentException if it is no selector
   */
  public static LabelSelector parse(String text) {
    String bare = text.strip();
    List<Term> terms = new ArrayList<>();
    Matcher term = TERM.matcher(bare);
    for (int end = 0; end < bare.length(); end = term.end()) {
      if (!term.find()) {
        throw new IllegalArgumentException(
            "cannot read the selector from \"" + bare.substring(end) + '"');
      }
      if (term.group("absent") != null) {
        terms.add(Term.of(term.group("absent"), "!", List.of()));
      } else if (term.group("sign") != null) {
        terms.add(
            Term.of(
                term.group("key"),
                term.group("sign").replace("==", "="),
                List.of(term.group("value"))));
      } else if (term.group("set") != null) {
        terms.add(
            Term.of(
                term.group("key"),
                " " + term.group("set") + " ",
                Stream.of(term.group("values").split(",", -1)).map(String::strip).toList()));
      } else {
        terms.add(Term.of(term.group("key"), "", List.of()));
      }
    }
    return new LabelSelector(terms);
  }

  /**
   * Reads a selector field in any form that objects use: {@code matchLabels} with {@code
   * matchExpressions}, a flat map of labels, or a string. A missing one matches everything.
   *
   * @throws MalformedException if it is none of these
   */
  public static LabelSelector from(Value field) {
    try {
      if (field.json().orElse(null) instanceof String text) {
        return parse(text);
      }
      Value labels = field.get("matchLabels");
      Value expressions = field.get("matchExpressions");
      List<Term> terms = new ArrayList<>();
      (labels.isPresent() || expressions.isPresent() ? labels : field)
          .textMembers()
          .forEach((key, value) -> terms.add(Term.of(key, "=", List.of(value))));
      expressions.elements().forEach(expression -> terms.add(termOf(expression)));
      return new LabelSelector(terms);
    } catch (IllegalArgumentException e) {
      throw field.malformed("is no selector: " + e.getMessage());
    }
  }

  private static Term termOf(Value expression) {
    String operator =
        switch (expression.get("operator").text()) {
          case "In" -> " in ";
          case "NotIn" -> " notin ";
          case "Exists" -> "";
          case "DoesNotExist" -> "!";
          default ->
              throw expression
                  .get("operator")
                  .malformed("is not In, NotIn, Exists or DoesNotExist");
        };
    List<String> values =
        expression.get("values").elements().stream()
            .map(value -> value.scalar().orElse(""))
            .toList();
    if (values.isEmpty() == operator.startsWith(" ")) {
      throw expression.get("values").malformed("must be given for In and NotIn, and only for them");
    }
    return Term.of(expression.get("key").text(), operator, values);
  }

  /** Returns whether it has no conditions. */
  public boolean isEmpty() {
    return terms.isEmpty();
  }

  /** Returns whether the labels meet every condition. */
  public boolean matches(Map<String, String> labels) {
    for (Term term : terms) {
      if (!term.matches(labels.get(term.key))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns labels that a match must have, each with its possible values, for use with an index.
   */
  public Map<String, Set<String>> requiredLabels() {
    Map<String, Set<String>> required = new HashMap<>(4);
    for (Term term : terms) {
      if (term.operator.equals("=") || term.operator.equals(" in ")) {
        required.putIfAbsent(
            term.key,
            term.values.size() == 1
                ? Set.of(term.values.get(0))
                : Collections.unmodifiableSet(new TreeSet<>(term.values)));
      }
    }
    return required;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LabelSelector that && terms.equals(that.terms);
  }

  @Override
  public int hashCode() {
    return terms.hashCode();
  }

  /** Returns it as the API server spells it. */
  @Override
  public String toString() {
    return terms.stream().map(Term::toString).collect(joining(","));
  }
}
