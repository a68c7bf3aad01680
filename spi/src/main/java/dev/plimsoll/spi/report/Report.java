package dev.plimsoll.spi.report;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Question;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * The declaration of a report. From it the hosts make a command with its help and completion, every
 * output format, a route under {@code /api/v1}, gauges, and a table on the page. Immutable.
 *
 * <pre>{@code
 * Report.named("namespaces", "Counts each namespace's pods.")
 *     .reads(Report.Source.OBJECTS)
 *     .gauge(Gauge.of("team_pods", "Pods in the namespace.", "pods", "namespace"))
 *     .fromTable((arguments, context) -> Table.of(count(context))
 *         .column("namespace", Unit.TEXT, Count::namespace)
 *         .column("pods", Unit.COUNT, Count::pods));
 * }</pre>
 */
public final class Report {
  private static final Pattern NAME =
      Pattern.compile("[a-z][a-z0-9-]{0,62}( [a-z][a-z0-9-]{0,62})?");

  /** What a report reads. Each brings its flags to the command. More may be added. */
  public enum Source {
    /** The sizes in the key-value store. */
    STORAGE,
    /** The cluster's objects. */
    OBJECTS
  }

  /** How the hosts should treat a report. More may be added. */
  public enum Trait {
    /** It covers every namespace unless told otherwise, and not just the kubeconfig's own. */
    ALL_NAMESPACES,
    /** It needs the objects of every namespace, so {@link Option#NAMESPACE} only picks its rows. */
    WHOLE_CLUSTER,
    /** It names files on the user's machine, so it has a command but no route. */
    LOCAL,
    /** It is costly or needs arguments, so a server runs it only for a request. */
    ON_DEMAND,
    /** Its results have {@link Diagnostic}s, so it has {@code -o sarif} and {@code -o github}. */
    DIAGNOSTICS,
    /** Its results have a {@linkplain Result#withScript script}, so it has {@code -o script}. */
    SCRIPT,
    /** Its results have {@linkplain Result#withPatches patches}, so it has {@code -o patch}. */
    PATCHES,
    /**
     * Its resolvers can do without storage, so its command reads a store only if the user names
     * one.
     */
    OPTIONAL_STORAGE,
    /**
     * With {@link #WHOLE_CLUSTER}, it reads one namespace for a user who may list pods in no more.
     */
    NARROWS
  }

  /** The least severity of a result at which a command exits with status 1. */
  public enum FailOn {
    /** An error. */
    ERROR,
    /** A warning or an error. */
    WARNING,
    /** None. */
    NEVER
  }

  private final String name;
  private final String description;
  private final String part;
  private final Set<Source> sources;
  private final Set<Trait> traits;
  private final List<Class<? extends Question<?>>> questions;
  private final List<Option<?>> options;
  private final List<Gauge> gauges;
  private final Map<String, String> examples;
  private final Set<ResourceKind> remoteKinds;
  private final Optional<FailOn> failOn;
  private final BiFunction<Arguments, ReportContext, Result> body;

  private Report(Builder builder, BiFunction<Arguments, ReportContext, Result> body) {
    name = builder.name;
    description = builder.description;
    part = builder.part;
    sources = Set.copyOf(builder.sources);
    traits = Set.copyOf(builder.traits);
    questions = List.copyOf(builder.questions);
    options = List.copyOf(builder.options.values());
    gauges = List.copyOf(builder.gauges);
    examples = Collections.unmodifiableMap(new LinkedHashMap<>(builder.examples));
    remoteKinds = Set.copyOf(builder.remoteKinds);
    failOn = builder.failOn;
    this.body = body;
  }

  /**
   * Starts a declaration.
   *
   * @param name one or two lower-case words: {@code vpa audit} is that command, and the route
   *     {@code /api/v1/vpa/audit}
   * @param description one sentence of help
   */
  public static Builder named(String name, String description) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a report is named by one or two lower-case words, not \"" + name + '"');
    }
    return new Builder(name, description);
  }

  /** Returns the words of its command. */
  public String name() {
    return name;
  }

  /** Returns one sentence of help. */
  public String description() {
    return description;
  }

  /** Returns the name by which a server is told to serve it. */
  public String part() {
    return part;
  }

  /** Returns whether it reads a source. */
  public boolean reads(Source source) {
    return sources.contains(source);
  }

  /** Returns whether it has a trait. */
  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Returns the types of question that it will ask. */
  public List<Class<? extends Question<?>>> questions() {
    return questions;
  }

  /** Returns its options, in the order of its help. */
  public List<Option<?>> options() {
    return options;
  }

  /** Returns its gauges. */
  public List<Gauge> gauges() {
    return gauges;
  }

  /** Returns examples of what may follow its name on a command line, each with what it does. */
  public Map<String, String> examples() {
    return examples;
  }

  /** Returns the kinds, beside scalable ones, that a remote caller may name. */
  public Set<ResourceKind> remoteKinds() {
    return remoteKinds;
  }

  /** Returns the default of its {@code --fail-on}, if it has that flag. */
  public Optional<FailOn> failOn() {
    return failOn;
  }

  /** Runs its code. Hosts run a report through core, which also says how whole the result is. */
  public Result run(Arguments arguments, ReportContext context) {
    return body.apply(arguments, context);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Collects a declaration, which {@link #from} or {@link #fromTable} ends. */
  public static final class Builder {
    private final String name;
    private final String description;
    private final Set<Source> sources = EnumSet.noneOf(Source.class);
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final List<Class<? extends Question<?>>> questions = new ArrayList<>();
    private final Map<String, Option<?>> options = new LinkedHashMap<>();
    private final List<Gauge> gauges = new ArrayList<>();
    private final Map<String, String> examples = new LinkedHashMap<>();
    private final Set<ResourceKind> remoteKinds = new HashSet<>();
    private String part;
    private Optional<FailOn> failOn = Optional.empty();

    private Builder(String name, String description) {
      this.name = name;
      this.description = requireNonNull(description);
      part = name.replaceFirst(" .*", "");
    }

    /** Says what it reads. */
    public Builder reads(Source... read) {
      sources.addAll(List.of(read));
      return this;
    }

    /** Gives it traits. */
    public Builder is(Trait... has) {
      traits.addAll(List.of(has));
      return this;
    }

    /**
     * Names a type of question that it will ask, so that no type has to be listed twice. Where no
     * plugin answers it, the report is not offered.
     */
    public Builder asks(Class<? extends Question<?>> question) {
      questions.add(requireNonNull(question));
      return this;
    }

    /**
     * Adds options, each of which is a flag and a parameter of the route. At most one is an
     * operand.
     */
    public Builder options(Option<?>... more) {
      for (Option<?> option : more) {
        if (option.isOperand() && options.values().stream().anyMatch(Option::isOperand)) {
          throw new IllegalArgumentException(name + " has more than one operand");
        }
        if (options.putIfAbsent(option.name(), option) != null) {
          throw new IllegalArgumentException(name + " has two options named " + option.name());
        }
      }
      return this;
    }

    /** Adds a gauge, which a server reads from the result of a run without arguments. */
    public Builder gauge(Gauge gauge) {
      gauges.add(requireNonNull(gauge));
      return this;
    }

    /** Adds to its help what may follow its name on a command line, and what that does. */
    public Builder example(String arguments, String meaning) {
      examples.put(requireNonNull(arguments), requireNonNull(meaning));
      return this;
    }

    /** Gives its command {@code --fail-on}, with this default. See {@link Result#withSeverity}. */
    public Builder failOn(FailOn threshold) {
      failOn = Optional.of(threshold);
      return this;
    }

    /** Has it served with a part other than the one named by its own first word. */
    public Builder partOf(String other) {
      part = requireNonNull(other);
      return this;
    }

    /**
     * Lets a remote caller name these kinds, beside scalable ones. Any other is refused, since
     * naming a kind makes the server watch it from then on.
     */
    public Builder remoteKinds(Collection<ResourceKind> kinds) {
      kinds.forEach(kind -> remoteKinds.add(kind.anyVersion()));
      return this;
    }

    /** Ends the declaration with the code that answers, which any thread may call. */
    public Report from(BiFunction<Arguments, ReportContext, Result> body) {
      return new Report(this, requireNonNull(body));
    }

    /**
     * Like {@link #from}, for a report that is one table. It gets {@code --sort-by} and {@code
     * --top}.
     */
    public Report fromTable(BiFunction<Arguments, ReportContext, Table<?>> body) {
      return options(Option.SORT_BY, Option.TOP)
          .from(
              (arguments, context) ->
                  Result.of(body.apply(arguments, context).arrangedBy(arguments)));
    }
  }
}
