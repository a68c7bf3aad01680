package dev.plimsoll.benchmarks.measure;

import org.openjdk.jmh.util.ListStatistics;

/**
 * Pairs of figures that were taken side by side. Their means are geometric, so the ratio of the
 * means is the mean of the ratios.
 */
public final class Samples {
  private static final double CONFIDENCE = 0.95;
  private static final double NEGLIGIBLE = 0.0005;

  private final ListStatistics logFirsts = new ListStatistics();
  private final ListStatistics logSeconds = new ListStatistics();
  private final ListStatistics logRatios = new ListStatistics();

  public void add(double first, double second) {
    logFirsts.addValue(Math.log(first));
    logSeconds.addValue(Math.log(second));
    logRatios.addValue(Math.log(first / second));
  }

  double first() {
    return Math.exp(logFirsts.getMean());
  }

  double second() {
    return Math.exp(logSeconds.getMean());
  }

  long count() {
    return logRatios.getN();
  }

  /** Returns whether the ratio is 0 to three decimal places. */
  boolean isNegligible() {
    return first() / second() < NEGLIGIBLE;
  }

  /**
   * Returns how far the ratio's 95% confidence interval reaches above it, as a fraction of it. That
   * is the longer side. It is NaN with fewer than three pairs.
   */
  double error() {
    return Math.expm1(logRatios.getMeanErrorAt(CONFIDENCE));
  }
}
