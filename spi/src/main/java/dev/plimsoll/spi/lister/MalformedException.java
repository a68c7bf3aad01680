package dev.plimsoll.spi.lister;

import static java.util.Objects.requireNonNull;

/** A field does not have the type or the syntax that it must. The message starts with its path. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates one that says which field is wrong, and how. */
  public MalformedException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
