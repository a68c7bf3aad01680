package dev.plimsoll.spi.report;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.resolver.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a report found. Its table alone is enough for every format; a report that wants other JSON,
 * or more than a table for people, adds that. Immutable.
 */
public final class Result {
  private final Table<?> table;
  // These are set only on a fresh copy, before anybody else has seen it.
  private Fields fields;
  private Consumer<View> view;
  private Map<String, Table<?>> gaugeTables = Map.of();
  private Severity severity = Severity.NONE;
  private List<String> unjudged = List.of();
  private Optional<List<Diagnostic>> diagnostics = Optional.empty();
  private List<Reason> gaps = List.of();
  private List<String> warnings = List.of();
  private List<SourceStatus> sources = List.of();
  private ClusterRef cluster = ClusterRef.UNKNOWN;
  private List<String> script = List.of();
  private List<Fields> patches = List.of();
  private List<String> unpatched = List.of();

  private Result(Table<?> table, Fields fields, Consumer<View> view) {
    this.table = table;
    this.fields = fields;
    this.view = view;
  }

  /** Returns the result whose JSON has the table as {@code rows}, and whose view is the table. */
  public static Result of(Table<?> table) {
    return new Result(
        table,
        new Fields().put("rows", table.asFields()).put("truncated", table.isTruncated()),
        view -> {
          view.rows(table);
          if (table.rows().isEmpty()) {
            view.line("Nothing was found.");
          }
        });
  }

  private Result with(Consumer<Result> change) {
    Result copy = new Result(table, fields, view);
    copy.gaugeTables = gaugeTables;
    copy.severity = severity;
    copy.unjudged = unjudged;
    copy.diagnostics = diagnostics;
    copy.gaps = gaps;
    copy.warnings = warnings;
    copy.sources = sources;
    copy.cluster = cluster;
    copy.script = script;
    copy.patches = patches;
    copy.unpatched = unpatched;
    change.accept(copy);
    return copy;
  }

  /** Returns a copy with these JSON fields, after those that every result has. */
  public Result withFields(Fields json) {
    return with(copy -> copy.fields = requireNonNull(json));
  }

  /** Returns a copy that this code writes for a person, in a terminal or as Markdown. */
  public Result withView(Consumer<View> writer) {
    return with(copy -> copy.view = requireNonNull(writer));
  }

  /** Returns a copy with one more table that only gauges read. See {@link Gauge#from}. */
  public Result withGaugeTable(String name, Table<?> figures) {
    Map<String, Table<?>> all = new HashMap<>(gaugeTables);
    all.put(name, figures);
    return with(copy -> copy.gaugeTables = Map.copyOf(all));
  }

  /** Returns a copy with the severity that {@code --fail-on} is compared with. */
  public Result withSeverity(Severity worst) {
    return withSeverity(worst, List.of());
  }

  /** Like {@link #withSeverity(Severity)}, and says what could not be judged and might be worse. */
  public Result withSeverity(Severity worst, List<String> unknown) {
    return with(
        copy -> {
          copy.severity = requireNonNull(worst);
          copy.unjudged = List.copyOf(unknown);
        });
  }

  /**
   * Returns a copy with what was found wrong, and with the severity of the worst of it. Its JSON
   * has these as {@code findings} unless it has such a field, and those whose reason its view does
   * not write follow the view.
   */
  public Result withDiagnostics(List<Diagnostic> found) {
    return with(
        copy -> {
          copy.diagnostics = Optional.of(List.copyOf(found));
          copy.severity =
              found.stream()
                  .map(Diagnostic::severity)
                  .reduce(severity, BinaryOperator.maxBy(naturalOrder()));
        });
  }

  /** Returns a copy with a hint for the person who ran the command, which goes to stderr. */
  public Result withWarning(String hint) {
    return with(copy -> copy.warnings = Stream.concat(warnings.stream(), Stream.of(hint)).toList());
  }

  /** Returns a copy that rests on these sources. Core adds those that the report says it reads. */
  public Result withSources(List<SourceStatus> statuses) {
    return with(copy -> copy.sources = List.copyOf(statuses));
  }

  /** Returns a copy that is about this cluster. Core names the one that the report reads. */
  public Result withCluster(ClusterRef read) {
    return with(copy -> copy.cluster = requireNonNull(read));
  }

  /** Returns a copy with the lines of a POSIX shell script. See {@link Report.Trait#SCRIPT}. */
  public Result withScript(List<String> lines) {
    return with(copy -> copy.script = List.copyOf(lines));
  }

  /**
   * Returns a copy with strategic-merge patches, each of which names its object. See {@link
   * Report.Trait#PATCHES}.
   *
   * @param omissions a sentence on each part of its advice that no patch carries out
   */
  public Result withPatches(List<Fields> documents, List<String> omissions) {
    return with(
        copy -> {
          copy.patches = List.copyOf(documents);
          copy.unpatched = List.copyOf(omissions);
        });
  }

  /** Returns the patches that carry out its advice. */
  public List<Fields> patches() {
    return patches;
  }

  /** Returns what the patches leave out. */
  public List<String> unpatched() {
    return unpatched;
  }

  /** Returns the cluster that it is about. */
  public ClusterRef cluster() {
    return cluster;
  }

  /** Returns the lines of the script that carries out its advice. */
  public List<String> script() {
    return script;
  }

  /** Returns a copy with the reasons why something could not be looked at. Core adds them. */
  public Result withGaps(List<Reason> reasons) {
    return with(copy -> copy.gaps = List.copyOf(reasons));
  }

  /** Returns each reason why the report or a resolver could not look, which its sources sum up. */
  public List<Reason> gaps() {
    return gaps;
  }

  /** Returns its flat rows, which are its CSV and its table on the page. */
  public Table<?> table() {
    return table;
  }

  /** Returns the JSON fields that are particular to it. */
  public Fields fields() {
    return diagnostics.isEmpty() || fields.asMap().containsKey("findings")
        ? fields
        : new Fields()
            .putAll(fields)
            .put("findings", diagnostics.get().stream().map(Fields::of).toList());
  }

  /** Writes it for a person. */
  public void writeTo(View out) {
    view.accept(out);
  }

  /** Returns the table that a gauge reads, if it has that one. */
  public Optional<Table<?>> tableOf(Gauge gauge) {
    return gauge.table().isEmpty() ? Optional.of(table) : gauge.table().map(gaugeTables::get);
  }

  /** Returns how bad the worst thing is that it found. */
  public Severity severity() {
    return severity;
  }

  /** Returns what its severity could not take into account. */
  public List<String> unjudged() {
    return unjudged;
  }

  /** Returns what a code review is to show. */
  public List<Diagnostic> diagnostics() {
    return diagnostics.orElse(List.of());
  }

  /** Returns its hints for the person who ran the command. */
  public List<String> warnings() {
    return warnings;
  }

  /** Returns the state of each source that it rests on. */
  public List<SourceStatus> sources() {
    return sources;
  }

  /** Returns whether every source was read in full, and was current. */
  public boolean isComplete() {
    return sources.stream().allMatch(source -> source.state() == SourceStatus.State.SYNCED);
  }
}
