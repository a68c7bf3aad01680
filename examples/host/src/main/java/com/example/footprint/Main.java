package com.example.footprint;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.plimsoll.core.Plimsoll;
import java.nio.file.Path;

/** Prints each namespace's footprint. */
public final class Main {
  private Main() {}

  /** Takes etcd's URL and a kubeconfig. */
  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("usage: footprint ETCD_URL KUBECONFIG");
      System.exit(2);
    }
    Injector injector = Guice.createInjector(new FootprintModule(args[0], Path.of(args[1])));
    // Guice has no lifecycle, so the host closes Plimsoll.
    try (Plimsoll plimsoll = injector.getInstance(Plimsoll.class)) {
      injector.getInstance(Footprints.class).all().forEach(System.out::println);
    }
  }
}
