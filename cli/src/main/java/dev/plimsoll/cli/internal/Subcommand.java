package dev.plimsoll.cli.internal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command, with its way to the options that all commands have. */
public abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  final CommandSpec spec() {
    return requireNonNull(spec);
  }

  protected final RootCommand root() {
    return (RootCommand) spec().root().userObject();
  }

  /** Returns the failure for flags that make no sense together. */
  protected final ParameterException misuse(String message) {
    return new ParameterException(spec().commandLine(), message);
  }
}
