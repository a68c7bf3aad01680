package dev.plimsoll.compatibility;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The part of a release that its manual shows: the types that it names, the members of those that
 * it names, and whatever types those members take or return.
 */
final class ShownApi {
  private static final Pattern TYPE = Pattern.compile("dev/plimsoll/[\\w/$]+");

  private final Set<String> words;
  private final Map<String, List<String>> blocks = new HashMap<>();
  private final Set<String> types = new HashSet<>();

  /** Takes the release as {@link Signatures} writes it, and the words of the manual's code. */
  ShownApi(List<String> signatures, Set<String> words) {
    this.words = words;
    for (String block : String.join("\n", signatures).split("\n\n", 0)) {
      blocks.put(firstWord(block), block.lines().toList());
    }
    Deque<String> pending =
        new ArrayDeque<>(blocks.keySet().stream().filter(this::isNamed).toList());
    while (!pending.isEmpty()) {
      String type = pending.remove();
      if (blocks.containsKey(type) && types.add(type)) {
        for (String line : blocks.get(type)) {
          if (!line.startsWith(" ") || hasMember(type, firstWord(line))) {
            TYPE.matcher(line).results().forEach(found -> pending.add(found.group()));
          }
        }
      }
    }
  }

  private static String firstWord(String text) {
    return text.strip().split(" ", 2)[0];
  }

  private boolean isNamed(String type) {
    return type.contains("/")
        && words.containsAll(List.of(type.replaceFirst(".*/", "").split("\\$")));
  }

  /** Takes a name as a class file or as {@link Class#getName} spells it. */
  boolean hasType(String type) {
    return types.contains(type.replace('.', '/'));
  }

  /** A constructor is shown with its type, and so is all of a record or an enum. */
  boolean hasMember(String type, String member) {
    String name = type.replace('.', '/');
    return types.contains(name)
        && (words.contains(member)
            || member.equals("<init>")
            || blocks.get(name).get(0).matches("\\S+ java/lang/(Record|Enum) .*"));
  }
}
