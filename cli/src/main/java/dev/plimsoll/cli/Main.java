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
    // The JDK's HTTP server takes its limits only from here: seconds to ask, and to read the
    // answer.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "300");
    System.setProperty("jdk.httpserver.maxConnections", "1000");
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
