package dev.plimsoll.cli.internal;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Something that can follow {@code plimsoll}. */
interface Command {
  /** Returns its one or two words. */
  String name();

  String description();

  /** Returns its own flags, in the order of its help. */
  List<Flag> flags();

  /** Returns what may follow its name, each with what that does. */
  Map<String, String> examples();

  /** Returns the exit status. */
  int run(Invocation call) throws IOException, InterruptedException;

  /** Returns the values that a shell should offer for a flag. */
  default List<String> complete(Flag flag, String typed, Invocation earlier) {
    return flag.choices();
  }
}
