package dev.plimsoll.benchmarks;

import dev.plimsoll.benchmarks.process.EndToEnd;
import dev.plimsoll.benchmarks.process.LargestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** What {@code benchmarks/run} starts. */
public final class Main {
  private static final List<Integer> USUAL_PODS = List.of(3_000, 30_000);
  private static final int MOST_PODS = 150_000;
  private static final int REPEATS = 5;

  private Main() {}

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
      case "end-to-end" ->
          System.out.println(
              new EndToEnd(
                      Path.of(System.getProperty("plimsoll.launcher")),
                      REPEATS,
                      System.err::println)
                  .run(rest.isEmpty() ? USUAL_PODS : rest.stream().map(Integer::valueOf).toList()));
      case "largest" ->
          System.out.println(
              LargestCluster.run(rest.isEmpty() ? MOST_PODS : Integer.parseInt(rest.get(0))));
      default -> {
        System.err.println(
            "usage: run jmh [JMH's arguments] | run end-to-end [PODS...] | run largest [PODS]");
        System.exit(2);
      }
    }
  }
}
