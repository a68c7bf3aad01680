package com.example.footprint;

import java.net.Authenticator;
import java.net.ProxySelector;
import java.security.Security;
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

/** Runs the host, and then says which of the JVM's global settings it changed. */
final class Witness {
  private Witness() {}

  public static void main(String[] args) throws Exception {
    Set<String> before = globals();
    Main.main(args);
    Set<String> changed = globals();
    changed.removeAll(before);
    System.out.println("changed: " + changed);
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
