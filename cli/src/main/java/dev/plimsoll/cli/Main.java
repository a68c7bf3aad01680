package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.cli.internal.Logs;
import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.cli.internal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

/** The process: the one place that touches its streams, its logging and its exit status. */
public final class Main {
  private Main() {}

  /** Runs one command and exits. */
  public static void main(String[] args) {
    // Plimsoll intercepts no methods, and generating classes would only slow the start.
    System.setProperty("guice_bytecode_gen_option", "DISABLED");
    // Keeps Netty off sun.misc.Unsafe, which newer JDKs warn of.
    System.setProperty("io.netty.noUnsafe", "true");
    Terminal terminal =
        new Terminal(
            writer(FileDescriptor.out),
            writer(FileDescriptor.err),
            System.getenv(),
            Terminal.Screen.parse(System.getProperty("plimsoll.terminal.out", "")),
            Boolean.getBoolean("plimsoll.terminal.err"));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> terminal.progress("")));
    System.exit(RootCommand.run(terminal, verbose -> Logs.sendTo(terminal, verbose), args));
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
  }
}
