package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.codec.Audience;
import dev.plimsoll.formats.codec.TreeReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * YAML documents, with anchors and merge keys, built from events so that a List can be streamed.
 */
final class YamlDocuments implements Documents {
  private static final int MOST_ALIASED_VALUES = 1_000_000;
  private static final int LONGEST_VALUE = 16 << 20;
  private static final int LONGEST_KEY = 1 << 20;
  private static final int LONGEST_NUMBER = 200;
  private static final int SMALL_READ = 1 << 14;
  private static final int LARGE_READ = 1 << 21;
  private static final String MERGE = "<<";
  private static final Set<String> OBJECT_KEYS = Set.of("apiVersion", "kind", "metadata", "spec");
  private static final Pattern INTEGER =
      Pattern.compile("[-+]?(0[0-7]{0,17}|[1-9]\\d{0,17}|0x\\p{XDigit}{1,15})");
  private static final Pattern DECIMAL =
      Pattern.compile(
          "[-+]?(?!0\\d)(\\d{1,40}\\.\\d{0,40}|\\.\\d{1,40}|\\d{1,40})([eE][-+]?\\d{1,2})?");

  private final Parser parser;
  private final AliasBudget aliases;
  private final Map<String, @Nullable Object> anchors = new HashMap<>();
  private @Nullable Event current;
  private int aliased;

  /** How many characters the parser has taken since its last event. */
  private int pending;

  YamlDocuments(Reader text, boolean isLong, AliasBudget aliases) {
    this.aliases = aliases;
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(isLong ? LARGE_READ : SMALL_READ)
            .build();
    parser = new ParserImpl(settings, new StreamReader(settings, new GrowingReads(text)));
  }

  /**
   * The parser copies all of an unfinished word at each read. Reads of one size would make that
   * quadratic, so they double for as long as a value lasts.
   */
  private final class GrowingReads extends FilterReader {
    GrowingReads(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      if (pending > LONGEST_VALUE + LARGE_READ) {
        throw tooLong();
      }
      int count = in.read(into, offset, Math.min(length, Math.max(SMALL_READ, pending)));
      pending += Math.max(0, count);
      return count;
    }
  }

  private BadSyntax tooLong() {
    return new BadSyntax(line(), "a value here or just after is over 16 Mi characters long");
  }

  @Override
  public boolean nextDocument() {
    while (advance() != Event.ID.DocumentStart) {
      if (is(Event.ID.StreamEnd)) {
        return false;
      }
    }
    aliased = 0;
    advance();
    return true;
  }

  /** An anchored value is not stepped into, since it must be kept whole. */
  @Override
  public boolean enterObject() {
    return is(Event.ID.MappingStart) && anchor().isEmpty();
  }

  @Override
  public @Nullable String nextMember() {
    if (advance() == Event.ID.MappingEnd) {
      return null;
    }
    if (!(current instanceof ScalarEvent name)) {
      throw new BadSyntax(
          line(), "a key is not plain text; if this is a template, render it first");
    }
    if (name.isPlain() && name.getValue().indexOf(ManifestText.NO_BREAK_SPACE) == 0) {
      throw new BadSyntax(line(), "indent with plain spaces");
    }
    if (name.getValue().length() > LONGEST_KEY) {
      throw new BadSyntax(line(), "a key is over 1 Mi characters long");
    }
    anchor().ifPresent(anchor -> anchors.put(anchor, name.getValue()));
    advance();
    return name.getValue();
  }

  @Override
  public boolean enterList() {
    return is(Event.ID.SequenceStart) && anchor().isEmpty();
  }

  @Override
  public boolean nextElement() {
    return advance() != Event.ID.SequenceEnd;
  }

  @Override
  public @Nullable Object read() {
    return read(0);
  }

  @Override
  public int line() {
    return current == null ? 1 : lineOf(current.getStartMark());
  }

  private @Nullable Object read(int depth) {
    requireShallow(depth);
    if (current instanceof AliasEvent alias) {
      String name = alias.getAlias().getValue();
      if (!anchors.containsKey(name)) {
        throw new BadSyntax(line(), "an alias has no anchor; quote a value that starts with *");
      }
      return copy(anchors.get(name), depth);
    }
    Optional<String> anchor = anchor();
    Object value =
        current instanceof ScalarEvent scalar
            ? scalar(scalar)
            : is(Event.ID.MappingStart) ? readMapping(depth) : readSequence(depth);
    anchor.ifPresent(name -> anchors.put(name, copy(value, depth)));
    return value;
  }

  private Map<String, @Nullable Object> readMapping(int depth) {
    Map<String, @Nullable Object> mapping = new HashMap<>();
    Set<String> written = new HashSet<>();
    for (String name = nextMember(); name != null; name = nextMember()) {
      if (!written.add(name) && depth == 0 && !name.equals(MERGE)) {
        String what = OBJECT_KEYS.contains(name) ? name : "a key";
        throw new BadSyntax(line(), what + " is given twice; is a - missing between two items?");
      }
      boolean bulk = Audience.LISTER.skips(name, depth);
      boolean off = isUnquotedOffMode(name);
      Object value = read(depth + 1);
      if (!bulk) {
        putMember(mapping, name, off ? false : value, line());
      }
    }
    return mapping;
  }

  /** kubectl and Helm send an autoscaler's unquoted {@code Off} as false, which its CRD refuses. */
  private boolean isUnquotedOffMode(String name) {
    return current instanceof ScalarEvent scalar
        && scalar.getValue().equals("Off")
        && scalar.isPlain()
        && scalar.getTag().isEmpty()
        && Set.of("updateMode", "mode", "podUpdatingStrategy").contains(name);
  }

  /** Adds a member. Those that a merge key brings give way to those written out. */
  static void putMember(
      Map<String, @Nullable Object> mapping, String name, @Nullable Object value, int line) {
    if (!name.equals(MERGE)) {
      mapping.put(name, value);
      return;
    }
    for (Object merged :
        value instanceof List<?> several ? several : Collections.singletonList(value)) {
      if (!(merged instanceof Map<?, ?> members)) {
        throw new BadSyntax(line, "<< merges only mappings");
      }
      members.forEach((key, member) -> mapping.putIfAbsent(key.toString(), member));
    }
  }

  private List<@Nullable Object> readSequence(int depth) {
    List<@Nullable Object> sequence = new ArrayList<>();
    while (nextElement()) {
      sequence.add(read(depth + 1));
    }
    return sequence;
  }

  /** As in kubectl, a leading 0 means octal and underscores are for the eye. */
  private static Object number(String text) {
    if (text.length() > LONGEST_NUMBER) {
      return text;
    }
    String digits = text.startsWith("_") ? text : text.replace("_", "");
    if (INTEGER.matcher(digits).matches()) {
      return Long.decode(digits);
    }
    return DECIMAL.matcher(digits).matches() ? new BigDecimal(digits) : text;
  }

  /** Unlike in kubectl, words such as {@code no} and {@code on} stay words. */
  private static @Nullable Object scalar(ScalarEvent event) {
    String text = event.getValue();
    if (!event.isPlain() || event.getTag().filter(tag -> tag.endsWith(":str")).isPresent()) {
      return text;
    }
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> null;
      case "true", "True", "TRUE" -> true;
      case "false", "False", "FALSE" -> false;
      default -> text.charAt(0) > '9' ? text : number(text);
    };
  }

  /** Defaults are later written into objects, so no two may share a part. */
  private @Nullable Object copy(@Nullable Object value, int depth) {
    requireShallow(depth);
    if (++aliased > MOST_ALIASED_VALUES) {
      throw new BadSyntax(line(), "aliases expand to over a million values in one document");
    }
    aliases.spend(value instanceof String text ? text.length() : 0, line());
    if (value instanceof Map<?, ?> mapping) {
      Map<Object, @Nullable Object> copy = new HashMap<>();
      mapping.forEach(
          (name, member) -> {
            aliases.spend(name.toString().length(), line());
            copy.put(name, copy(member, depth + 1));
          });
      return copy;
    }
    return value instanceof List<?> list
        ? list.stream()
            .map(element -> copy(element, depth + 1))
            .collect(Collectors.toCollection(ArrayList::new))
        : value;
  }

  private void requireShallow(int depth) {
    if (depth > TreeReader.DEEPEST) {
      throw new BadSyntax(line(), "values are nested over " + TreeReader.DEEPEST + " deep");
    }
  }

  private Optional<String> anchor() {
    return current instanceof NodeEvent node
        ? node.getAnchor().map(Anchor::getValue)
        : Optional.empty();
  }

  private boolean is(Event.ID id) {
    return current != null && current.getEventId() == id;
  }

  private Event.ID advance() {
    try {
      current = parser.next();
      pending = 0;
      int length = current instanceof ScalarEvent scalar ? scalar.getValue().length() : 0;
      if (length > LONGEST_VALUE) {
        throw tooLong();
      }
      aliases.earn(length);
      return current.getEventId();
    } catch (MarkedYamlEngineException e) {
      throw new BadSyntax(lineOf(e.getProblemMark()), "bad YAML: " + YamlAdvice.on(e));
    } catch (ReaderException e) {
      throw new BadSyntax(
          line(), "there is a control character here or soon after; is this a text file?");
    } catch (YamlEngineException e) {
      if (e.getCause() instanceof IOException cause) {
        throw new UncheckedIOException(cause);
      }
      throw new BadSyntax(line(), "bad YAML");
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // The scanner lets these through from a number that is too large for an escape.
      throw new BadSyntax(line(), "bad YAML here or just after");
    }
  }

  private static int lineOf(Optional<Mark> mark) {
    return mark.map(at -> at.getLine() + 1).orElse(1);
  }
}
