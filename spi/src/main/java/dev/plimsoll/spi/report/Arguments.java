package dev.plimsoll.spi.report;

import dev.plimsoll.spi.PlimsollException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one run of a report was told, already found valid. Immutable, and equal by its texts. */
public final class Arguments {
  /** No options at all. */
  public static final Arguments NONE = new Arguments(Map.of(), false, OptionalInt.empty());

  private final Map<String, List<String>> texts;
  private final boolean remote;
  private final OptionalInt tableRows;

  private Arguments(Map<String, List<String>> texts, boolean remote, OptionalInt tableRows) {
    this.texts = texts;
    this.remote = remote;
    this.tableRows = tableRows;
  }

  /**
   * Checks the values that were given, by the name of their option.
   *
   * @throws PlimsollException listing each name that the report lacks and each value that is wrong
   */
  public static Arguments parse(Report report, Map<String, List<String>> given) {
    Map<String, Option<?>> known = new HashMap<>();
    report.options().forEach(option -> known.put(option.name(), option));
    Map<String, List<String>> texts = new TreeMap<>();
    List<String> problems = new ArrayList<>();
    for (Map.Entry<String, List<String>> entry : new TreeMap<>(given).entrySet()) {
      Option<?> option = known.get(entry.getKey());
      if (option == null) {
        problems.add(report + " has no option " + entry.getKey());
        continue;
      }
      try {
        entry.getValue().forEach(option.declaration()::parse);
        texts.put(option.name(), List.copyOf(entry.getValue()));
      } catch (IllegalArgumentException e) {
        problems.add("--" + option.name() + ": " + e.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      throw PlimsollException.invalidArgument(String.join("\n", problems));
    }
    return new Arguments(texts, false, OptionalInt.empty());
  }

  /** Returns a copy that came over the network, from somebody who may be trusted less. */
  public Arguments fromRemoteCaller() {
    return new Arguments(texts, true, tableRows);
  }

  /** Returns a copy for a person, who has room for a table of about this many rows. */
  public Arguments forTableOf(int rows) {
    return new Arguments(texts, remote, OptionalInt.of(rows));
  }

  /** Returns whether an option was given. */
  public boolean has(Option<?> option) {
    return !texts.getOrDefault(option.name(), List.of()).isEmpty();
  }

  /** Returns each value that an option was given, in order. */
  public <T> List<T> all(Option<T> option) {
    return texts.getOrDefault(option.name(), List.of()).stream()
        .map(option.declaration()::parse)
        .toList();
  }

  /** Returns an option's last value, else its default, else nothing. */
  public <T> Optional<T> find(Option<T> option) {
    List<T> all = all(option);
    return all.isEmpty()
        ? option.declaration().defaultText().map(option.declaration()::parse)
        : Optional.of(all.get(all.size() - 1));
  }

  /**
   * Returns an option's last value, else its default.
   *
   * @throws PlimsollException if it has neither
   */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(
            () ->
                PlimsollException.invalidArgument(
                    (option.isOperand() ? option.label() : "--" + option.name()) + " is needed"));
  }

  /** Returns whether they came over the network. */
  public boolean isRemote() {
    return remote;
  }

  /** Returns how many rows the reader has room for, if the reader is a person. */
  public OptionalInt tableRows() {
    return tableRows;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Arguments that
        && texts.equals(that.texts)
        && remote == that.remote
        && tableRows.equals(that.tableRows);
  }

  @Override
  public int hashCode() {
    return texts.hashCode();
  }

  @Override
  public String toString() {
    return texts.toString();
  }
}
