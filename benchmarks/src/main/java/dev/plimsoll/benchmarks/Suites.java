package dev.plimsoll.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Throwables;
import dev.plimsoll.benchmarks.measure.RowChoice;
import dev.plimsoll.benchmarks.page.PageClicks;
import dev.plimsoll.benchmarks.process.EndToEnd;
import dev.plimsoll.benchmarks.process.LargestCluster;
import dev.plimsoll.benchmarks.process.PlacementRate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What {@code benchmarks/run} starts. */
public final class Suites {
  private static final List<Integer> USUAL_PODS = List.of(3_000, 30_000);
  private static final int MOST_PODS = 150_000;
  private static final int WAITING_PODS = 10_000;
  private static final int PODS_IN_FILE = 3_000;
  private static final int CLICKS = 5;

  private Suites() {}

  /** Runs the suite that the first argument names. */
  public static void main(String[] args) throws Exception {
    List<String> rest = Stream.of(args).skip(1).toList();
    switch (args.length == 0 ? "" : args[0]) {
      case "compare" -> System.exit(compare(Path.of(args[1]), rest.subList(1, rest.size())));
      case "jmh" ->
          System.out.println(
              new JmhSuite(JmhSuite.Sizes.FULL, RowChoice.of(rest)).run(System.err::println));
      case "alone" -> org.openjdk.jmh.Main.main(rest.toArray(String[]::new));
      case "end-to-end" -> {
        EndToEnd.Results results = endToEnd(rest);
        Path chart =
            Files.writeString(
                root().resolve("benchmarks/target/beside-peers.svg"), results.chart());
        System.out.println(results + System.lineSeparator() + "The chart is " + chart);
      }
      case "largest" ->
          System.out.println(
              LargestCluster.run(
                  rest.stream()
                      .filter(word -> !word.equals("varied"))
                      .findFirst()
                      .map(Integer::valueOf)
                      .orElse(MOST_PODS),
                  rest.contains("varied"),
                  System.err::println));
      case "placement" ->
          System.out.println(
              PlacementRate.run(rest.isEmpty() ? WAITING_PODS : Integer.parseInt(rest.get(0))));
      case "page" -> System.out.println(new PageClicks(PageClicks.Size.LARGEST, CLICKS).run());
      default -> {
        System.err.println(
            "usage: run compare COMMIT | jmh | alone | end-to-end | largest | placement | page; see"
                + " CONTRIBUTING.md");
        System.exit(2);
      }
    }
  }

  private static Path root() {
    return Path.of(System.getProperty("plimsoll.root"));
  }

  /** Returns the exit status, which is 1 only for a slowdown. */
  private static int compare(Path before, List<String> words) {
    try {
      Regressions table = new Regressions(RowChoice.of(words), System.err::println);
      table.compare(new Regressions.Build(root()), new Regressions.Build(before), PODS_IN_FILE);
      System.out.println(table);
      return table.exitStatus();
    } catch (Exception e) {
      System.err.println(Throwables.getStackTraceAsString(e));
      return 2;
    }
  }

  /** Numbers are the clusters' sizes, and other words are patterns of rows. */
  private static EndToEnd.Results endToEnd(List<String> words) throws Exception {
    Map<Boolean, List<String>> byIsNumber =
        words.stream().collect(partitioningBy(word -> word.matches("\\d{1,9}")));
    List<Integer> given =
        byIsNumber.getOrDefault(true, List.of()).stream().map(Integer::valueOf).toList();
    checkArgument(given.size() <= 2, "give at most two sizes");
    List<Integer> sizes = given.isEmpty() ? USUAL_PODS : given;
    return new EndToEnd(
            Path.of(System.getProperty("plimsoll.launcher")),
            Integer.MAX_VALUE,
            System.err::println)
        .run(
            Collections.min(sizes),
            Collections.max(sizes),
            Pattern.compile(String.join("|", byIsNumber.getOrDefault(false, List.of()))));
  }
}
