package dev.plimsoll.core.internal.guard;

import java.util.ServiceConfigurationError;
import java.util.regex.Pattern;

/** Puts what a plugin threw into words, with the likely reason where the JVM's own are obscure. */
final class Diagnosis {
  private static final Pattern SHARED_NAME = Pattern.compile("dev[./]plimsoll[./](spi|api)[./]");

  private Diagnosis() {}

  static String of(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof ServiceConfigurationError) {
      return failure.getMessage() + (cause == null ? "" : ": " + of(cause));
    }
    if (failure instanceof ExceptionInInitializerError && cause != null) {
      return of(cause);
    }
    return failure + advice(failure);
  }

  private static String advice(Throwable failure) {
    if (failure instanceof UnsupportedClassVersionError) {
      return "; it was built for a newer Java, so build it with --release "
          + Runtime.version().feature();
    }
    boolean mismatch = failure instanceof IncompatibleClassChangeError;
    boolean missing =
        failure instanceof NoClassDefFoundError
            && failure.getCause() instanceof ClassNotFoundException;
    if ((mismatch || missing) && SHARED_NAME.matcher(failure.toString()).find()) {
      return "; it seems to be built for a newer SPI than this host has, so upgrade Plimsoll or"
          + " build the plugin against this version";
    }
    return missing ? "; bundle the library that has this class with the plugin" : "";
  }
}
