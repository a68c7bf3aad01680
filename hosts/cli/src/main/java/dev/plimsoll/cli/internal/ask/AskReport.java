package dev.plimsoll.cli.internal.ask;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code plimsoll ask}. */
public final class AskReport {
  private static final Option<String> WORDS =
      Option.operand(
              "question",
              "A question as `plimsoll plugins` names it, and a value for each of its parts. An"
                  + " object is TYPE/NAME.")
          .withLabel("[PLUGIN/]QUESTION [ARGUMENT...]");

  /** One value of the answer, and the names that lead to it. */
  private record Leaf(String path, Object value) {}

  private AskReport() {}

  public static Report of(List<LoadedPlugin> plugins) {
    return Report.named("ask", "Asks a question that a plugin has added.")
        .reads(Report.Source.OBJECTS)
        .options(WORDS)
        .example(
            "--plugin-dir ./plugins LogsByLabel team",
            "Put a plugin's question, with its one argument")
        .from(
            (arguments, context) -> {
              arguments.get(WORDS);
              List<String> words = arguments.all(WORDS);
              return result(
                  context.require(
                      QuestionForm.named(words.get(0), plugins)
                          .fill(words.subList(1, words.size()), context.selection())));
            });
  }

  private static Result result(Resolution<?> resolution) {
    Object answer = AnswerTree.of(resolution.answer().orElse(null));
    List<Leaf> leaves = new ArrayList<>();
    addLeaves("", answer, leaves);
    Table<Leaf> table =
        Table.of(leaves)
            .column("field", Unit.TEXT, Leaf::path)
            .column("value", Unit.TEXT, Leaf::value);
    return Result.of(table)
        .withFields(
            new Fields()
                .put("answer", answer)
                .put("reasons", resolution.reasons())
                .put("steps", resolution.steps()))
        .withView(
            view -> {
              if (leaves.isEmpty()) {
                view.line(answer == null ? "There is no answer." : "The answer is empty.");
              } else if (leaves.size() == 1 && leaves.get(0).path.isEmpty()) {
                view.line(leaves.get(0).value.toString());
              } else {
                view.rows(table);
              }
              resolution.reasons().forEach(view.gap()::reason);
            });
  }

  private static void addLeaves(String path, @Nullable Object tree, List<Leaf> leaves) {
    if (tree instanceof Map<?, ?> members) {
      members.forEach(
          (name, member) -> addLeaves((path.isEmpty() ? "" : path + ".") + name, member, leaves));
    } else if (tree instanceof List<?> elements) {
      for (int i = 0; i < elements.size(); i++) {
        addLeaves(path + "[" + i + "]", elements.get(i), leaves);
      }
    } else if (tree != null) {
      leaves.add(new Leaf(path, tree));
    }
  }
}
