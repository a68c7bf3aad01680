package dev.plimsoll.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.partitioningBy;

import dev.plimsoll.benchmarks.page.PageClicks;
import dev.plimsoll.benchmarks.process.EndToEnd;
import dev.plimsoll.benchmarks.process.LargestCluster;
import dev.plimsoll.benchmarks.process.PlacementRate;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** What {@code benchmarks/run} starts. */
public final class Suites {
  private static final List<Integer> USUAL_PODS = List.of(3_000, 30_000);
  private static final int MOST_PODS = 150_000;
  private static final int WAITING_PODS = 10_000;
  private static final int CLICKS = 5;

  private Suites() {}

  /** Runs the suite that the first argument names. */
  public static void main(String[] args) throws Exception {
    List<String> rest = Stream.of(args).skip(1).toList();
    switch (args.length == 0 ? "" : args[0]) {
      case "jmh" ->
          System.out.println(
              JmhSuite.run(
                  JmhSuite.Sizes.FULL,
                  new CommandLineOptions(rest.toArray(String[]::new)),
                  System.err::println));
      case "end-to-end" -> System.out.println(endToEnd(rest));
      case "largest" ->
          System.out.println(
              LargestCluster.run(rest.isEmpty() ? MOST_PODS : Integer.parseInt(rest.get(0))));
      case "placement" ->
          System.out.println(
              PlacementRate.run(rest.isEmpty() ? WAITING_PODS : Integer.parseInt(rest.get(0))));
      case "page" -> System.out.println(new PageClicks(PageClicks.Size.LARGEST, CLICKS).run());
      default -> {
        System.err.println(
            "usage: run jmh [JMH's arguments] | end-to-end [PATTERN] [PODS [PODS]]"
                + " | largest [PODS] | placement [PODS] | page");
        System.exit(2);
      }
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
