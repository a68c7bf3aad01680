package dev.plimsoll.cli.internal.ask;

import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code plimsoll ask}.
 *
 * @param answer as {@link AnswerTree} gives it, or null if there is none
 */
record AskResult(
    @Nullable Object answer, List<Reason> reasons, List<String> steps, List<SourceStatus> sources)
    implements Result {
  /** One value of the answer, and the names that lead to it. */
  private record Leaf(String path, Object value) {}

  static AskResult of(Cluster cluster, Question<?> question) {
    Resolution<?> resolution = Cluster.requireLooked(cluster.plimsoll().resolve(question));
    return new AskResult(
        AnswerTree.of(resolution.answer().orElse(null)),
        resolution.reasons(),
        resolution.steps(),
        cluster.sources(resolution.reasons().stream().filter(Reason::isFailure).toList()));
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("answer", answer)
        .put("reasons", Shapes.reasons(reasons))
        .put("steps", steps);
  }

  @Override
  public Csv csv() {
    return new Csv(
        List.of("field", "value"),
        leaves("", answer)
            .map(leaf -> new Fields().put("field", leaf.path).put("value", leaf.value))
            .toList());
  }

  @Override
  public void write(Page page) {
    List<Leaf> leaves = leaves("", answer).toList();
    if (leaves.isEmpty()) {
      page.line(answer == null ? "There is no answer." : "The answer is empty.");
    } else if (leaves.size() == 1 && leaves.get(0).path.isEmpty()) {
      page.line(leaves.get(0).value.toString());
    } else {
      page.table(
          new Table<>(leaves)
              .left("FIELD", Leaf::path)
              .left("VALUE", leaf -> leaf.value.toString()));
    }
    page.gap();
    reasons.forEach(reason -> Shapes.write(reason, page));
  }

  private static Stream<Leaf> leaves(String path, @Nullable Object tree) {
    if (tree instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .flatMap(
              member ->
                  leaves((path.isEmpty() ? "" : path + ".") + member.getKey(), member.getValue()));
    }
    if (tree instanceof List<?> elements) {
      return IntStream.range(0, elements.size())
          .boxed()
          .flatMap(i -> leaves(path + "[" + i + "]", elements.get(i)));
    }
    return Stream.ofNullable(tree).map(value -> new Leaf(path, value));
  }
}
