package dev.plimsoll.core;

/**
 * Keeps {@link Storage#activity} up to date, at the pace of the one thread that calls it. Core
 * implements it; methods may be added.
 */
public interface ActivitySampler extends AutoCloseable {
  /** Ends the current interval, and makes it the store's activity. */
  void sample();

  /** Stops counting writes, and withdraws the activity. */
  @Override
  void close();
}
