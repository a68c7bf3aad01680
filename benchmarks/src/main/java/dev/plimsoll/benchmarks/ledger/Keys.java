package dev.plimsoll.benchmarks.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Pods' keys, all of 46 bytes, in 100 namespaces. */
final class Keys {
  static final int USUAL_BYTES = 6_000;

  private Keys() {}

  /** Returns a new array each time, as a decoder would. */
  static byte[] of(int n) {
    String suffix = Integer.toString(36 * 36 * 36 * 36 + n, 36);
    return ("/registry/pods/ns-"
            + (100 + n % 100)
            + "/app-"
            + (1_000 + n / 10 % 3_000)
            + "-7d9f8c6b5-"
            + suffix)
        .getBytes(UTF_8);
  }
}
