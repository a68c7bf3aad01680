package com.example.footprint;

import java.io.IOException;
import java.net.Authenticator;
import java.net.ProxySelector;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/** Runs the host, and then says which of the JVM's global settings it changed, and what it left. */
final class Witness {
  private Witness() {}

  public static void main(String[] args) throws Exception {
    Set<String> before = globals();
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    Main.main(args);
    System.out.println("sockets left: " + tcpSockets());
    System.out.println("threads left: " + threadsBeside(threads));
    Set<String> changed = globals();
    changed.removeAll(before);
    System.out.println("changed: " + changed);
  }

  /** Netty's and gRPC's own shared threads end a second after their last use. */
  private static List<String> threadsBeside(Set<Thread> known) throws InterruptedException {
    List<String> left = new ArrayList<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!known.contains(thread)) {
        thread.join(10_000);
        if (thread.isAlive()) {
          left.add(thread.getName());
        }
      }
    }
    return left;
  }

  /** Returns the lines of Linux's tables of TCP sockets that this process has open. */
  private static List<String> tcpSockets() throws IOException {
    List<String> table = new ArrayList<>();
    try (DirectoryStream<Path> tables = Files.newDirectoryStream(Path.of("/proc/net"), "tcp*")) {
      for (Path file : tables) {
        table.addAll(Files.readAllLines(file));
      }
    }
    List<String> open = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path file : files) {
        String target = Files.readSymbolicLink(file).toString();
        String inode = " " + target.replaceFirst("socket:\\[(\\d+)]", "$1") + " ";
        table.stream().filter(line -> line.contains(inode)).forEach(open::add);
      }
    }
    return open;
  }

  private static Set<String> globals() throws Exception {
    Map<String, Object> globals = new HashMap<>();
    globals.put("zone", TimeZone.getDefault().getID());
    globals.put("locale", Locale.getDefault());
    globals.put("streams", List.of(System.in, System.out, System.err));
    globals.put("security providers", List.of(Security.getProviders()));
    globals.put("TLS", SSLContext.getDefault());
    globals.put("proxies", ProxySelector.getDefault());
    globals.put("authenticator", Authenticator.getDefault());
    globals.put("uncaught exceptions", Thread.getDefaultUncaughtExceptionHandler());
    globals.put("context loader", Thread.currentThread().getContextClassLoader());
    globals.put("log level", Logger.getLogger("").getLevel());
    globals.put("log handlers", List.of(Logger.getLogger("").getHandlers()));
    System.getProperties().forEach((name, value) -> globals.put("property " + name, value));
    return globals.entrySet().stream()
        .map(Object::toString)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
