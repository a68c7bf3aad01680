package dev.plimsoll.testkit.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A process that a test started. It sees no ambient cluster, and does not outlive the JVM. */
public final class Child implements AutoCloseable {
  private static final Duration STARTUP = Duration.ofMinutes(2);

  private final Process process;
  private final Path log;
  private final Thread reaper;

  private Child(Process process, Path log) {
    this.process = process;
    this.log = log;
    reaper = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  public static Child start(List<String> command, Path log) {
    return start(
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()), log);
  }

  private static Child start(ProcessBuilder builder, Path log) {
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("ETCD") || name.startsWith("KUBE"));
    try {
      return new Child(builder.start(), log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command to its end and returns what it printed, or throws with its errors. */
  public static String run(List<String> command, String input, Duration timeout) {
    try (Scratch scratch = Scratch.create();
        Child child =
            start(
                new ProcessBuilder(command)
                    .redirectInput(scratch.write("in", input).toFile())
                    .redirectOutput(scratch.path("out").toFile())
                    .redirectError(scratch.path("err").toFile()),
                scratch.path("err"))) {
      if (!child.process.waitFor(timeout.toMillis(), MILLISECONDS)
          || child.process.exitValue() != 0) {
        throw child.failure(String.join(" ", command) + " failed");
      }
      return new String(Files.readAllBytes(scratch.path("out")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Repeats the probe until it no longer throws. */
  public void awaitReady(Runnable probe) {
    long deadline = System.nanoTime() + STARTUP.toNanos();
    while (true) {
      try {
        probe.run();
        return;
      } catch (UncheckedIOException | IllegalStateException e) {
        if (!process.isAlive()
            || System.nanoTime() - deadline > 0
            || Thread.currentThread().isInterrupted()) {
          throw failure("the server did not become ready: " + e.getMessage());
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(50));
      }
    }
  }

  private IllegalStateException failure(String what) {
    try {
      String text = new String(Files.readAllBytes(log), UTF_8);
      return new IllegalStateException(
          what + "\n" + text.substring(Math.max(0, text.length() - 3_000)));
    } catch (IOException e) {
      return new IllegalStateException(what, e);
    }
  }

  /** Like {@link #close}, and also ends the processes that it started. */
  public void closeWithDescendants() {
    List<ProcessHandle> descendants = process.descendants().toList();
    descendants.forEach(ProcessHandle::destroyForcibly);
    close();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}
