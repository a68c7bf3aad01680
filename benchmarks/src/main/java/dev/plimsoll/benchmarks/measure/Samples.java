package dev.plimsoll.benchmarks.measure;

import java.util.Locale;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Pairs of figures that were taken side by side. Their means are geometric, so the ratio of the
 * means is the mean of the ratios.
 */
public final class Samples {
  private static final double CONFIDENCE = 0.95;

  private final ListStatistics logFirsts = new ListStatistics();
  private final ListStatistics logSeconds = new ListStatistics();
  private final ListStatistics logRatios = new ListStatistics();

  public void add(double first, double second) {
    logFirsts.addValue(Math.log(first));
    logSeconds.addValue(Math.log(second));
    logRatios.addValue(Math.log(first / second));
  }

  public double first() {
    return Math.exp(logFirsts.getMean());
  }

  public double second() {
    return Math.exp(logSeconds.getMean());
  }

  public long count() {
    return logRatios.getN();
  }

  public double ratio() {
    return first() / second();
  }

  /**
   * Returns how far the ratio's 95% confidence interval reaches above it, as a fraction of it. That
   * is the longer side. It is NaN with fewer than three pairs.
   */
  double error() {
    return errorAt(CONFIDENCE);
  }

  double errorAt(double confidence) {
    return Math.expm1(logRatios.getMeanErrorAt(confidence));
  }

  /** Returns the error and the number of pairs, in words. */
  public String spread() {
    return Double.isNaN(error())
        ? ""
        : String.format(Locale.ROOT, "±%.1f%%, n = %d", 100 * error(), count());
  }
}
