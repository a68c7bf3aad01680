package dev.plimsoll.testkit.tools;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds a page of the manual to the example that it is built on. */
public final class Guide {
  private static final Pattern JAVA = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

  private Guide() {}

  /** Fails unless each block of Java on the page is, white space aside, in one of the sources. */
  public static void assertQuotes(Path page, Path sources) throws IOException {
    StringBuilder code = new StringBuilder();
    try (Stream<Path> tree = Files.walk(sources)) {
      for (Path file : tree.filter(path -> path.toString().endsWith(".java")).toList()) {
        code.append(squeezed(Files.readString(file)));
      }
    }
    List<String> blocks =
        JAVA.matcher(Files.readString(page)).results().map(block -> block.group(1)).toList();
    assertFalse(blocks.isEmpty(), page + " shows no Java");
    blocks.forEach(
        block ->
            assertTrue(code.indexOf(squeezed(block)) >= 0, () -> sources + " lacks:\n" + block));
  }

  private static String squeezed(String text) {
    return text.replaceAll("\\s+", "");
  }
}
