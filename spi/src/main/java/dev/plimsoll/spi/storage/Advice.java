package dev.plimsoll.spi.storage;

import java.util.List;
import java.util.OptionalLong;

/** Something an operator can do about a store. Plimsoll never does it itself. Immutable. */
public final class Advice {
  private final String code;
  private final String message;
  private final OptionalLong reclaimableBytes;
  private final List<String> commands;

  private Advice(
      String code, String message, OptionalLong reclaimableBytes, List<String> commands) {
    this.code = code;
    this.message = message;
    this.reclaimableBytes = reclaimableBytes;
    this.commands = commands;
  }

  /** Returns advice with a stable code such as {@code Defragment}, and shell commands in order. */
  public static Advice of(String code, String message, List<String> commands) {
    return new Advice(code, message, OptionalLong.empty(), List.copyOf(commands));
  }

  /** Returns a copy that says how much it would give back. */
  public Advice withReclaimableBytes(long bytes) {
    return new Advice(code, message, OptionalLong.of(bytes), commands);
  }

  /** Returns the code that scripts match on. */
  public String code() {
    return code;
  }

  /** Returns why it would help, and what it costs. */
  public String message() {
    return message;
  }

  /** Returns how much it would give back on one member. */
  public OptionalLong reclaimableBytes() {
    return reclaimableBytes;
  }

  /** Returns the shell commands to run, in order. */
  public List<String> commands() {
    return commands;
  }
}
