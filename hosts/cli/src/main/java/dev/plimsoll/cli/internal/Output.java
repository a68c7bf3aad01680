package dev.plimsoll.cli.internal;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.render.Format;
import dev.plimsoll.render.LabelColumns;
import dev.plimsoll.render.Printer;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.toolkit.Names;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** How one command line wants its results written. */
final class Output {
  private static final String JSONPATH = "jsonpath=";
  private static final String HTML = "html";
  private static final int TABLE_ROWS = 20;

  static final Flag FORMAT =
      Flag.of(
              "-o --output FORMAT",
              "table (the default), wide, name, markdown, json, jsonpath=TEMPLATE, yaml or csv;"
                  + " html, sarif, github, script or patch where a command has it.")
          .offering(Names.all(Format.class));
  static final Flag NO_HEADERS =
      Flag.of("--no-headers", "Print only the rows of a table or of CSV.");
  static final Flag LABEL_COLUMNS =
      Flag.of(
          "-L --label-columns LABEL", "Add a column with this label of each object. Repeatable.");

  private final Invocation call;
  private final String name;
  private final Format format;
  private final Optional<JsonPathTemplate> template;

  /**
   * Checks the flags, before anything is read.
   *
   * @param report nothing for a command that is not one report
   */
  Output(Invocation call, Optional<Report> report) {
    this.call = call;
    name = call.find(FORMAT).orElse("table");
    boolean jsonPath = name.startsWith(JSONPATH) || name.equals("jsonpath");
    template =
        jsonPath
            ? Optional.of(
                new JsonPathTemplate(name.substring(Math.min(name.length(), JSONPATH.length()))))
            : Optional.empty();
    if (isPage()) {
      require(report, "reports whose view can be saved", this::canBeSaved);
    }
    try {
      format = jsonPath || isPage() ? Format.JSON : Names.parse(Format.class, name);
    } catch (IllegalArgumentException e) {
      throw PlimsollException.invalidArgument(
          "--output: " + e.getMessage() + ", jsonpath=TEMPLATE");
    }
    if (format.isReview()) {
      require(report, "reports of findings", one -> one.is(Report.Trait.DIAGNOSTICS));
    }
    if (format == Format.SCRIPT) {
      require(report, "reports that give commands", one -> one.is(Report.Trait.SCRIPT));
    }
    if (format == Format.PATCH) {
      require(report, "reports that give patches", one -> one.is(Report.Trait.PATCHES));
    }
    String when = "to -o " + name.replaceFirst("(?s)=.*", "");
    if (format == Format.JSON
        || format == Format.YAML
        || format == Format.MARKDOWN
        || format == Format.SCRIPT
        || format == Format.PATCH
        || format.isReview()) {
      call.refuse(List.of(NO_HEADERS), when);
    }
    if (!format.isView() && format != Format.CSV) {
      call.refuse(List.of(LABEL_COLUMNS), when);
    }
  }

  private void require(Optional<Report> report, String which, Predicate<Report> hasFormat) {
    if (report.filter(hasFormat).isEmpty()) {
      List<LoadedPlugin> plugins = call.catalog().plugins();
      throw PlimsollException.invalidArgument(
          "-o "
              + name
              + " is for "
              + which
              + plugins.stream()
                  .flatMap(plugin -> plugin.reportsOfferedAmong(plugins).stream())
                  .filter(hasFormat)
                  .findFirst()
                  .map(one -> ", such as `plimsoll " + one.name() + "`")
                  .orElse(""));
    }
  }

  private boolean canBeSaved(Report report) {
    return call.catalog().plugins().stream()
        .flatMap(plugin -> plugin.views().stream())
        .anyMatch(view -> view.report().equals(report) && view.saved().isPresent());
  }

  boolean isPage() {
    return name.equalsIgnoreCase(HTML);
  }

  /** Returns whether a person reads it, in a terminal. */
  boolean isForTerminal() {
    return (format == Format.TABLE || format == Format.WIDE) && !call.has(NO_HEADERS);
  }

  /** Only what a person reads is cut short, and there it says so. */
  Arguments fit(Arguments arguments) {
    return format.isView() && !call.has(NO_HEADERS) ? arguments.forTableOf(TABLE_ROWS) : arguments;
  }

  /** Prints a result, and warns if it is not whole. */
  void print(Result result, Plimsoll plimsoll) {
    Terminal terminal = call.terminal();
    terminal.progress("");
    template.ifPresentOrElse(
        paths -> paths.print(result, terminal.out()),
        () -> printer(plimsoll).print(result, terminal.out()));
    for (SourceStatus source : result.sources()) {
      if (source.state() != SourceStatus.State.SYNCED) {
        terminal.warn("the answer may be incomplete: " + source.name() + ": " + source.message());
      }
    }
    result.warnings().forEach(terminal::warn);
  }

  /** Says why the command fails, where the format has no place for findings. */
  void explainFailure(Result result) {
    if (format == Format.CSV
        || format == Format.NAME
        || template.isPresent()
        || call.has(NO_HEADERS)) {
      result.diagnostics().stream()
          .filter(found -> found.severity() == result.severity())
          .findFirst()
          .ifPresent(
              worst ->
                  call.terminal()
                      .warn(
                          worst
                              + ": "
                              + worst.reason().message()
                              + (result.diagnostics().size() > 1
                                  ? " (and " + (result.diagnostics().size() - 1) + " more)"
                                  : "")));
    }
  }

  void printInSeries(Result result, Plimsoll plimsoll, PrintWriter out, boolean first) {
    template.ifPresentOrElse(
        paths -> paths.print(result, out),
        () -> printer(plimsoll).printInSeries(result, out, first));
  }

  private Printer printer(Plimsoll plimsoll) {
    LabelColumns labels =
        new LabelColumns(
            call.list(LABEL_COLUMNS),
            object ->
                plimsoll
                    .listers()
                    .lister(object.resourceKind().anyVersion(), Projection.NONE)
                    .get(object)
                    .map(KubeObject::labels)
                    .orElse(Map.of()));
    return new Printer(format, !call.has(NO_HEADERS), labels);
  }
}
