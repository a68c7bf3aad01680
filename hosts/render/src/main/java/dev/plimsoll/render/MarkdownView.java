package dev.plimsoll.render;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A view as GitHub's Markdown, in which none of the text can become markup, a link or a mention.
 */
final class MarkdownView implements View {
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*_\\[\\]<>|~&#$@]|:(?=//)|(?<=www)\\.|^[-+=]|(?<=^\\d{1,9})[.)](?= )");

  private enum Block {
    NONE,
    LINES,
    COMMANDS,
    OTHER
  }

  private final PrintWriter out;
  private final LabelColumns labels;
  private Block block = Block.NONE;

  MarkdownView(PrintWriter out, LabelColumns labels) {
    this.out = out;
    this.labels = labels;
  }

  @Override
  public boolean isWide() {
    return false;
  }

  @Override
  public boolean hasHeadings() {
    return true;
  }

  /** Two spaces at its end keep a line from being run together with the next. */
  @Override
  public View line(String text) {
    start(Block.LINES).println(escape(text) + "  ");
    return this;
  }

  @Override
  public View paragraph(String text) {
    start(Block.OTHER).println(escape(text));
    return this;
  }

  @Override
  public View reason(Reason reason) {
    start(Block.OTHER)
        .println(
            "**"
                + escape(reason.code())
                + "**: "
                + escape(reason.message())
                + (reason.fix().isEmpty() ? "" : "  \nFix: " + escape(reason.fix())));
    return this;
  }

  /** An indented block has no closing fence that a name could imitate. */
  @Override
  public View command(String command) {
    start(Block.COMMANDS).println("    " + Text.printable(command));
    return this;
  }

  @Override
  public View rows(Table<?> table) {
    return table(labels.addTo(table));
  }

  @Override
  public View table(Table<?> table) {
    Grid<?> grid = new Grid<>(table, false, true);
    String rule =
        grid.columns().stream()
            .map(column -> column.unit() == Unit.TEXT ? "---" : "---:")
            .collect(joining(" | ", "| ", " |"));
    List<String> lines = new ArrayList<>();
    grid.forEachRow(
        cells ->
            lines.add(
                Stream.of(cells).map(MarkdownView::escape).collect(joining(" | ", "| ", " |"))));
    if (!lines.isEmpty()) {
      lines.add(1, rule);
      lines.forEach(start(Block.OTHER)::println);
    }
    return table.isTruncated() ? paragraph(TerminalView.truncation(table)) : this;
  }

  @Override
  public View gap() {
    block = block == Block.NONE ? block : Block.OTHER;
    return this;
  }

  /** Lines run on, and so do commands. Anything else has an empty line before it. */
  private PrintWriter start(Block next) {
    if (block != Block.NONE && (next != block || next == Block.OTHER)) {
      out.println();
    }
    block = next;
    return out;
  }

  private static String escape(String text) {
    return MARKUP.matcher(Text.printable(text).strip()).replaceAll("\\\\$0");
  }
}
