package dev.plimsoll.spi;

/**
 * How far the answers from one source can be trusted.
 *
 * @param name the source, such as {@code etcd}
 * @param state whether its picture is current
 * @param message why it is not, or empty
 */
public record SourceStatus(String name, State state, String message) {
  /** Whether a picture is current. More states may be added; only {@link #SYNCED} means yes. */
  public enum State {
    /** The first read is under way, so there is no picture yet. */
    SYNCING,
    /** The picture is whole and current. */
    SYNCED,
    /** There is a picture, but the source may have moved on. */
    STALE,
    /** There is no picture, because the source refused. */
    DENIED,
    /** There is no picture, because the source could not be read. */
    UNAVAILABLE
  }
}
