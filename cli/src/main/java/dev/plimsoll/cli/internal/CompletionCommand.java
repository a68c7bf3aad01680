package dev.plimsoll.cli.internal;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code plimsoll completion}. */
@Command(
    name = "completion",
    description = "Prints a script that completes commands: source <(plimsoll completion)")
final class CompletionCommand extends Subcommand {
  /** picocli offers an enum's constants as Java spells them, and users type {@code json}. */
  private static final Pattern CONSTANT = Pattern.compile("\"[A-Z_]+\"(?=.*\\) # \\S+ values)");

  @Override
  public Integer call() {
    String script = AutoComplete.bash("plimsoll", spec().root().commandLine());
    root()
        .terminal()
        .out()
        .print(
            CONSTANT
                .matcher(script)
                .replaceAll(constant -> UPPER_UNDERSCORE.to(LOWER_CAMEL, constant.group())));
    return 0;
  }
}
