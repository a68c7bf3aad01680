package dev.plimsoll.benchmarks.measure;

/** What the ratios of a new build's times to an old one's show so far. */
public enum Shift {
  FASTER,
  SLOWER,
  UNDECIDED;

  /** It is high because there are many rows, and each is looked at after every round. */
  public static final double CONFIDENCE = 0.999;

  /** Two builds of one source may differ by this much, through where their files lie. */
  private static final double NEGLIGIBLE = 1.02;

  /** A difference of this much has been ruled out before a row is given up. */
  private static final double NOTABLE = 1.15;

  /** Takes samples whose first figures are the new build's. */
  public static Shift of(Samples samples) {
    double reach = 1 + samples.errorAt(CONFIDENCE);
    if (samples.ratio() / reach > NEGLIGIBLE) {
      return SLOWER;
    }
    return samples.ratio() * reach < 1 / NEGLIGIBLE ? FASTER : UNDECIDED;
  }

  /** Returns whether more rounds could still show a notable difference. */
  public static boolean isOpen(Samples samples) {
    double furthest = Math.max(samples.ratio(), 1 / samples.ratio()) * (1 + samples.error());
    return of(samples) == UNDECIDED && !(furthest < NOTABLE);
  }
}
