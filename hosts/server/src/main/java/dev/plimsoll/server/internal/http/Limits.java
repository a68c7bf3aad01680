package dev.plimsoll.server.internal.http;

import java.time.Duration;

/**
 * What the clients of one port may take.
 *
 * @param threads how many requests are answered at once
 * @param queued how many more may wait for a thread
 * @param heldBytes the packed size of the large answers that clients have yet to read
 * @param stall how long a client must have been silent to lose its place to another
 * @param idle how long a client may be silent at all, and a request wait for a thread
 */
public record Limits(
    int connections, int threads, int queued, long heldBytes, Duration stall, Duration idle) {
  /** Most of these threads wait for a report, of which 32 may run, so the rest serve the page. */
  public static final Limits SITE = withThreads(64);

  /** A scrape has all of its series in memory. */
  public static final Limits MONITORING = withThreads(8);

  private static Limits withThreads(int threads) {
    long heldBytes = Runtime.getRuntime().maxMemory() / 16;
    return new Limits(
        1_000, threads, 256, heldBytes, Duration.ofSeconds(1), Duration.ofSeconds(30));
  }
}
