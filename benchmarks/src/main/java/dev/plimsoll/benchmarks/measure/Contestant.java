package dev.plimsoll.benchmarks.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.CompilerHints;

/**
 * One benchmark in a JVM of its own. Two of them warm up together, and then take turns of a tenth
 * of a second. Whatever slows the machine lasts longer than that, and so slows both alike.
 */
public final class Contestant implements AutoCloseable {
  /** What one operation cost, over all turns. */
  public record Cost(double nanos, double bytes) {}

  /** The costs of two cases that took turns. */
  public record Bout(Cost first, Cost second) {
    /** Returns the bytes of both, which no noise of the machine changes, if they were counted. */
    public String allocation() {
      return Double.isNaN(first.bytes)
          ? ""
          : String.format(Locale.ROOT, "%,.0f : %,.0f B", first.bytes, second.bytes);
    }
  }

  private final Case work;
  private final Process jvm;
  private final BufferedReader answers;
  private final OutputStream orders;
  private double operations;
  private double nanos;
  private double bytes;

  private Contestant(Case work, String classPath, int turns) throws IOException {
    this.work = work;
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xms1g", "-Xmx1g", "-XX:+UseSerialGC", "-XX:+AlwaysPreTouch"));
    command.addAll(work.jvmFlags());
    CompilerHints.addCompilerHints(command);
    command.addAll(List.of("-Djmh.ignoreLock=true", "-cp", classPath, Turns.class.getName()));
    jvm = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    answers = jvm.inputReader(UTF_8);
    orders = jvm.getOutputStream();
    ObjectOutputStream options = new ObjectOutputStream(orders);
    options.writeObject(work.options(turns).addProfiler(Turns.class).build());
    options.flush();
  }

  /** Runs two cases, each from its class path. */
  public static Bout bout(Case first, String firstPath, Case second, String secondPath)
      throws IOException {
    int turns = Math.max(first.turns(), second.turns());
    try (Contestant a = new Contestant(first, firstPath, turns + 1);
        Contestant b = new Contestant(second, secondPath, turns + 1)) {
      a.awaitReady();
      b.awaitReady();
      for (int turn = 0; turn < turns; turn++) {
        a.takeTurn();
        b.takeTurn();
      }
      return new Bout(a.cost(), b.cost());
    }
  }

  /** A library may print a line of its own. */
  private void awaitReady() throws IOException {
    while (!answer().equals(Turns.READY)) {}
  }

  private void takeTurn() throws IOException {
    orders.write('\n');
    orders.flush();
    String[] figures = answer().split(" ", -1);
    operations += Double.parseDouble(figures[0]);
    nanos += Double.parseDouble(figures[1]);
    bytes += Double.parseDouble(figures[2]);
    awaitReady();
  }

  private String answer() throws IOException {
    String line = answers.readLine();
    if (line == null) {
      throw new IOException(work + " failed");
    }
    return line;
  }

  private Cost cost() {
    return new Cost(nanos / operations, bytes / operations);
  }

  @Override
  public void close() {
    jvm.destroyForcibly().onExit().join();
  }
}
