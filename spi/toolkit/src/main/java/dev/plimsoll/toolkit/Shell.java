package dev.plimsoll.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Spells words for a POSIX shell, in text that a terminal shows as it is. */
public final class Shell {
  private static final Pattern BARE = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Shell() {}

  /** Returns text that a shell reads as exactly this word. */
  public static String quote(String word) {
    if (BARE.matcher(word).matches()) {
      return word;
    }
    if (!UNPRINTABLE.matcher(word).find()) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    StringBuilder escaped = new StringBuilder("$'");
    for (byte each : word.getBytes(UTF_8)) {
      boolean plain = each >= ' ' && each <= '~' && each != '\'' && each != '\\';
      escaped.append(plain ? Character.toString(each) : "\\%03o".formatted(each & 0xff));
    }
    return escaped.append('\'').toString();
  }

  /** Returns text that a shell reads as exactly these words. */
  public static String join(List<String> words) {
    return words.stream().map(Shell::quote).collect(joining(" "));
  }
}
