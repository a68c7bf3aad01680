package dev.plimsoll.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

class PrinterTest {
  private static final String HOSTILE = "=a|b*\033[2J\u202e<img> @all";

  private record Pod(String node, String name, OptionalLong bytes, List<Reason> reasons) {
    ObjectRef ref() {
      return new ObjectRef("apps/v1", "Deployment", "shop", name, "");
    }
  }

  private static final Table<Pod> TABLE =
      tableOf(
          new Pod("a", "web", OptionalLong.of(1536), List.of()),
          new Pod("a", "worker", OptionalLong.empty(), List.of(new Reason("Denied", "no", ""))));

  private static Table<Pod> tableOf(Pod... pods) {
    return Table.of(List.of(pods))
        .about(Pod::ref)
        .column("node", Unit.TEXT, Pod::node)
        .grouping()
        .column("name", Unit.TEXT, Pod::name)
        .column("valueBytes", Unit.BYTES, Pod::bytes)
        .column("reasons", Unit.TEXT, Pod::reasons)
        .wide();
  }

  private static String print(Printer printer, Result result) {
    StringWriter text = new StringWriter();
    printer.print(result, new PrintWriter(text));
    return text.toString();
  }

  private static String print(Format format, Table<?> table) {
    return print(Printer.of(format), Result.of(table));
  }

  @Test
  void aTableAlignsAmountsRightAndBlanksWhatRepeats() {
    assertThat(print(Format.TABLE, TABLE))
        .isEqualTo(
            """
            NODE  NAME    VALUE BYTES
            a     web         1.5 KiB
                  worker            -
            """);
    assertThat(print(Format.WIDE, TABLE)).contains("REASONS", "-  Denied");
  }

  @Test
  void withoutHeadersAScriptGetsEveryCellAndNoProse() {
    Result result =
        Result.of(TABLE).withView(view -> view.line("Two pods.").rows(TABLE).table(TABLE));
    assertThat(print(new Printer(Format.TABLE, false, LabelColumns.NONE), result))
        .isEqualTo(
            """
            a  web     1.5 KiB
            a  worker        -
            """);
  }

  @Test
  void documentsHaveExactValuesAndNullForWhatIsNotKnown() {
    assertThat(new JsonMapper().readTree(print(Format.JSON, TABLE)))
        .hasToString(
            """
            {"complete":true,"sources":[],"cluster":{"context":null,"server":null},"rows":[{"node":"a","name":"web","valueBytes":1536,"reasons":[]},\
            {"node":"a","name":"worker","valueBytes":null,"reasons":[{"code":"Denied","message":"no","fix":null}]}],"truncated":false}\
            """);
    assertThat(new YAMLMapper().readTree(print(Format.YAML, TABLE)))
        .isEqualTo(new JsonMapper().readTree(print(Format.JSON, TABLE)));
    assertThat(print(Format.CSV, TABLE))
        .isEqualTo("node,name,valueBytes,reasons\na,web,1536,\na,worker,,Denied\n");
  }

  @Test
  void namesAreAsKubectlTakesThem() {
    assertThat(print(Format.NAME, TABLE))
        .isEqualTo("deployment.apps/web\ndeployment.apps/worker\n");
  }

  @Test
  void labelsBecomeColumnsEvenOfAViewThatIsProse() {
    Printer printer =
        new Printer(
            Format.TABLE,
            true,
            new LabelColumns(
                List.of("example.com/team"),
                pod -> pod.name().equals("web") ? Map.of("example.com/team", "front") : Map.of()));
    assertThat(print(printer, Result.of(TABLE).withView(view -> view.line("Prose."))))
        .contains("VALUE BYTES  TEAM", "1.5 KiB  front")
        .doesNotContain("Prose");
    assertThatThrownBy(
            () -> print(printer, Result.of(Table.of(List.of(1)).column("n", Unit.COUNT, n -> n))))
        .hasMessageContaining("-L");
  }

  @Test
  void markdownIsATableAndSaysWhenItIsNotWhole() {
    Result stale =
        Result.of(TABLE.limit(1))
            .withSources(List.of(new SourceStatus("etcd", SourceStatus.State.STALE, "gone")));
    assertThat(print(Printer.of(Format.MARKDOWN), stale))
        .isEqualTo(
            """
            | NODE | NAME | VALUE BYTES |
            | --- | --- | ---: |
            | a | web | 1.5 KiB |

            (the first 1 rows; --top 0 shows all)

            **Incomplete**: etcd: gone
            """);
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void noFormatPassesOnWhatATerminalWouldActOn(Format format) {
    Table<Pod> table = tableOf(new Pod(HOSTILE, HOSTILE, OptionalLong.empty(), List.of()));
    Result result =
        Result.of(table)
            .withDiagnostics(
                List.of(
                    Diagnostic.of(
                        Severity.ERROR,
                        new Reason(HOSTILE, HOSTILE, HOSTILE),
                        table.rows().get(0).ref(),
                        Optional.of(new Origin(HOSTILE, 1)))))
            .withScript(List.of(HOSTILE))
            .withPatches(List.of(new Fields().put("name", HOSTILE)), List.of(HOSTILE))
            .withView(
                view ->
                    view.line(HOSTILE)
                        .paragraph(HOSTILE)
                        .reason(new Reason(HOSTILE, HOSTILE, HOSTILE))
                        .command(HOSTILE)
                        .rows(table));
    assertThat(print(Printer.of(format), result)).contains("img").doesNotContain("\033", "\u202e");
  }

  @Test
  void textBecomesNeitherAFormulaNorMarkup() {
    Table<Pod> table = tableOf(new Pod("a", HOSTILE, OptionalLong.of(-1), List.of()));
    assertThat(print(Format.CSV, table)).contains(",'=a|b", ",-1,");
    assertThat(print(Format.MARKDOWN, table))
        .contains("| \\=a\\|b\\*\\\\x1b\\[2J\\\\u202e\\<img\\> \\@all |");
  }

  @Test
  void proseWrapsAndAWordThatIsTooLongStaysWhole() {
    String word = "x".repeat(120);
    String text =
        print(
            Printer.of(Format.TABLE),
            Result.of(TABLE).withView(view -> view.paragraph("word ".repeat(30) + word)));
    assertThat(text.lines()).hasSize(3).last().isEqualTo("  " + word);
    assertThat(text.lines().limit(2)).allMatch(line -> line.length() <= 96);
  }

  @Test
  void aSeriesHasOneHeaderAndOneLineForEachDocument() {
    StringWriter csv = new StringWriter();
    StringWriter json = new StringWriter();
    for (boolean first : List.of(true, false)) {
      Printer.of(Format.CSV).printInSeries(Result.of(TABLE), new PrintWriter(csv), first);
      Printer.of(Format.JSON).printInSeries(Result.of(TABLE), new PrintWriter(json), first);
    }
    assertThat(csv.toString().lines()).hasSize(5).containsOnlyOnce("node,name,valueBytes,reasons");
    assertThat(json.toString().lines()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "COUNT, 1204, '1,204'",
    "BYTES, 1023, 1023 B",
    "BYTES, 1048570, 1.0 MiB",
    "BYTES, -2048, -2.0 KiB",
    "CORES, 0.2501, 0.251",
    "SHARE, 0.125, 12.5%",
    "SECONDS, 12000, 3h 20m"
  })
  void amountsAreAsPeopleReadThem(Unit unit, BigDecimal amount, String text) {
    assertThat(unit.format(amount)).isEqualTo(text);
  }

  @Test
  void anAnnotationIsOneLineWhateverItsTextHolds() {
    Reason reason = new Reason("Bad", "100%\n::error::forged", "Mend it.");
    Result result =
        Result.of(TABLE)
            .withDiagnostics(
                List.of(
                    Diagnostic.of(
                        Severity.WARNING,
                        reason,
                        TABLE.rows().get(0).ref(),
                        Optional.of(new Origin("./a,b:c.yaml", 7)))));
    assertThat(print(Printer.of(Format.GITHUB), result))
        .isEqualTo(
            "::warning file=a%2Cb%3Ac.yaml,line=7,title=Bad::100%25\\x0a::error::forged%0AFix: Mend"
                + " it.\n");
    assertThat(result.severity()).isEqualTo(Severity.WARNING);
  }

  private static final Reason BAD = new Reason("Bad", "it is bad", "");

  private static Diagnostic warning(Optional<Origin> origin) {
    return Diagnostic.of(Severity.WARNING, BAD, TABLE.rows().get(0).ref(), origin);
  }

  @ParameterizedTest
  @EnumSource(names = {"TABLE", "WIDE", "MARKDOWN", "JSON", "YAML"})
  void aDiagnosticIsShownOnceWhetherOrNotTheViewWritesIt(Format format) {
    Result result = Result.of(TABLE).withDiagnostics(List.of(warning(Optional.empty())));

    assertThat(print(Printer.of(format), result)).containsOnlyOnce("it is bad");
    assertThat(print(Printer.of(format), result.withView(view -> view.reason(BAD))))
        .containsOnlyOnce("it is bad");
  }

  @Test
  void aFindingThatIsInNoFileStillHasAPathForCodeScanningButNoneToAnnotate() {
    Result result =
        Result.of(TABLE)
            .withDiagnostics(
                List.of(
                    warning(Optional.empty()),
                    warning(Optional.of(new Origin(Origin.STANDARD_INPUT, 9)))));

    assertThat(
            new JsonMapper()
                .readTree(print(Printer.of(Format.SARIF), result))
                .findValuesAsString("uri"))
        .containsExactly("kubernetes/shop/Deployment/web", "kubernetes/shop/Deployment/web");
    assertThat(print(Printer.of(Format.GITHUB), result).lines())
        .containsOnly("::warning title=Bad::it is bad");
  }

  @Test
  void whatGitHubMustNotCutOffComesFirst() {
    Result ten =
        Result.of(TABLE).withDiagnostics(Collections.nCopies(10, warning(Optional.empty())));
    Result stale =
        ten.withSources(
            List.of(
                new SourceStatus("Pod", SourceStatus.State.STALE, "gone"),
                new SourceStatus("Job", SourceStatus.State.DENIED, "no")));

    assertThat(print(Printer.of(Format.GITHUB), ten).lines()).hasSize(10);
    assertThat(print(Printer.of(Format.GITHUB), stale))
        .startsWith(
            "::warning title=Incomplete::Pod: gone%0AJob: no\n::notice title=More findings::");
  }

  @Test
  void jsonThatAFailureCutOffDoesNotParse() {
    StringWriter text = new StringWriter();
    Result result = Result.of(Table.of(List.of(1, 0)).column("share", Unit.COUNT, n -> 1 / n));

    assertThatThrownBy(() -> Printer.of(Format.JSON).print(result, new PrintWriter(text)))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> new JsonMapper().readTree(text.toString()))
        .hasMessageContaining("end-of-input");
  }
}
