package dev.plimsoll.cli.internal;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.PlimsollServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@code plimsoll demo}. */
final class DemoCommand implements Command {
  private static final Flag SERVE =
      Flag.of("--serve", "Serve the page on the sample, in place of printing.");

  @Override
  public String name() {
    return "demo";
  }

  @Override
  public String description() {
    return "Runs every report on a bundled sample cluster.";
  }

  @Override
  public Map<String, String> examples() {
    return new TreeMap<>(
        Map.of(
            "", "Every report, in the terminal", "--serve", "The page, at http://127.0.0.1:8090"));
  }

  @Override
  public List<Flag> flags() {
    return List.of(SERVE, ServeCommand.HTTP, Output.FORMAT);
  }

  @Override
  public int run(Invocation call) throws IOException, InterruptedException {
    Output output = new Output(call, Optional.empty());
    call.refuse(
        List.of(call.has(SERVE) ? Output.FORMAT : ServeCommand.HTTP),
        (call.has(SERVE) ? "with " : "without ") + SERVE);
    Tour tour = Tour.read(call);
    try (Sample sample = Sample.unpack()) {
      Plimsoll.Builder sources = tour.configure(sample.sources(call.catalog().builder()));
      if (call.has(SERVE)) {
        return ServeCommand.untilStopped(
            ServeCommand.bindPage(PlimsollServer.builder(), call).start(sources),
            call,
            sample::close);
      }
      try (Plimsoll plimsoll = sources.start()) {
        output.print(tour.run(plimsoll, output), plimsoll);
        return 0;
      }
    }
  }
}
