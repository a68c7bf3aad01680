package dev.plimsoll.benchmarks.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a process took, by GNU time, and what it printed. */
record Run(double seconds, double cpuSeconds, double residentMegabytes, String output) {
  /** Runs a command that sees no cluster but the one in the variables given. */
  static Run of(Map<String, String> variables, Path scratch, List<String> command)
      throws IOException, InterruptedException {
    Path usage = scratch.resolve("usage");
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    List<String> timed = new ArrayList<>(List.of("time", "-f", "%M %U %S", "-o", usage.toString()));
    timed.addAll(command);
    ProcessBuilder builder =
        isolated(variables, timed).redirectOutput(out.toFile()).redirectError(err.toFile());

    long start = System.nanoTime();
    int status = builder.start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;

    if (status != 0) {
      throw new IOException(command + " ended with " + status + ":\n" + Files.readString(err));
    }
    String[] figures = Files.readString(usage).strip().split(" ", -1);
    long kibibytes = Long.parseLong(figures[0]);
    double cpuSeconds = Double.parseDouble(figures[1]) + Double.parseDouble(figures[2]);
    return new Run(seconds, cpuSeconds, kibibytes * 1024 / 1e6, Files.readString(out));
  }

  /** Returns what a process that is still running has taken, by Linux's own count. */
  static Run soFar(Process process, double seconds) throws IOException {
    String status = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status"));
    long kibibytes = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
    double cpuSeconds = process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    return new Run(seconds, cpuSeconds, kibibytes * 1024 / 1e6, "");
  }

  static ProcessBuilder isolated(Map<String, String> variables, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().putAll(variables);
    return builder;
  }

  /** What a command prints about a large cluster is too much to keep for each run. */
  Run withoutOutput() {
    return new Run(seconds, cpuSeconds, residentMegabytes, "");
  }

  JsonNode json() {
    return JsonMapper.shared().readTree(output);
  }
}
