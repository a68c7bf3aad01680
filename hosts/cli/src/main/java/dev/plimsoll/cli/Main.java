package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.cli.internal.Logs;
import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.cli.internal.Terminal;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.toolkit.DaemonThreads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;

/** The process: the one place that touches its streams, its logging and its exit status. */
public final class Main {
  // The bits of a file's mode that give its type, and two of their values, as stat(2) has them.
  private static final int FILE_TYPE = 0xF000;
  private static final int FIFO = 0x1000;
  private static final int SOCKET = 0xC000;

  private Main() {}

  /** Runs one command and exits. */
  public static void main(String[] args) {
    // Plimsoll intercepts no methods, and generating classes would only slow the start.
    System.setProperty("guice_bytecode_gen_option", "DISABLED");
    // Keeps Netty off sun.misc.Unsafe, which newer JDKs warn of.
    System.setProperty("io.netty.noUnsafe", "true");
    // These spare loading classes that go unused: Netty's flight-recorder events, and converters.
    System.setProperty("io.netty.jfr.enabled", "false");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    // A client's key passes through a key store in memory. The default type would encrypt it there,
    // with thousands of rounds of hashing each way. This type still reads files of the other.
    Security.setProperty("keystore.type", "jks");
    DaemonThreads.named("warm-up").newThread(Main::warmUp).start();
    Terminal terminal =
        new Terminal(
            writer(FileDescriptor.out),
            writer(FileDescriptor.err),
            System.getenv(),
            Terminal.Screen.parse(System.getProperty("plimsoll.terminal.out", "")),
            Boolean.getBoolean("plimsoll.terminal.err"),
            Main::outIsPipe);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) ->
            RootCommand.backgroundFailure(terminal, failure).ifPresent(Runtime.getRuntime()::halt));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> terminal.progress("")));
    System.exit(RootCommand.run(terminal, verbose -> Logs.sendTo(terminal, verbose), args));
  }

  /**
   * Opens the jars and loads Guice on another processor, while this one reads the plugins and the
   * command line. With no plugins, nothing is read or connected to.
   */
  private static void warmUp() {
    ClassLoader.getSystemResource("in no jar");
    Plimsoll.builder().start().close();
  }

  private static boolean outIsPipe() {
    try {
      int type = (int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE;
      return type == FIFO || type == SOCKET;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
  }
}
