package dev.plimsoll.spi;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far the answers from one source can be trusted. Immutable. */
public final class SourceStatus {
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

  private final String name;
  private final State state;
  private final String message;

  /** Creates the status of a source. */
  public SourceStatus(String name, State state, String message) {
    this.name = requireNonNull(name);
    this.state = requireNonNull(state);
    this.message = requireNonNull(message);
  }

  /** Returns the source, such as {@code etcd}. */
  public String name() {
    return name;
  }

  /** Returns whether its picture is current. */
  public State state() {
    return state;
  }

  /** Returns why it is not, or empty. */
  public String message() {
    return message;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SourceStatus that
        && name.equals(that.name)
        && state == that.state
        && message.equals(that.message);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, state, message);
  }

  @Override
  public String toString() {
    return name + " is " + state + (message.isEmpty() ? "" : ": " + message);
  }
}
