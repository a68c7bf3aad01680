package dev.plimsoll.benchmarks.ledger;

import java.util.Random;

/** Which keys are written. */
public enum KeyChoice {
  UNIFORM,
  /** Zipf's law: the key of rank r is written in proportion to 1/r. */
  SKEWED;

  /** Returns the number of the next key. Ranks are scattered, so hot keys are no neighbours. */
  int next(int keys, Random random) {
    if (this == UNIFORM) {
      return random.nextInt(keys);
    }
    long rank = (long) Math.pow(keys, random.nextDouble());
    return (int) (rank * 2_654_435_761L % keys);
  }
}
