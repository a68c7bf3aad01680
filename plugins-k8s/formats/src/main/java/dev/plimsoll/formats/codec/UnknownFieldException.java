package dev.plimsoll.formats.codec;

/**
 * Protobuf holds a field or a kind that may be wanted, but that is newer than the table of
 * messages. Only JSON can give its name.
 */
public final class UnknownFieldException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnknownFieldException(String what) {
    super(what + " is not known");
  }
}
