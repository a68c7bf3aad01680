package dev.plimsoll.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a b",
        "it's $(true)",
        "a\tb1",
        "a\\x09b",
        "line\n",
        "\u202e'\\",
        "=ls",
        "~",
        "*"
      })
  void aShellReadsBackTheSameWord(String word) throws IOException {
    String quoted = Shell.quote(word);
    Process shell = new ProcessBuilder("bash", "-c", "printf %s " + quoted).start();
    assertThat(shell.getInputStream()).hasBinaryContent(word.getBytes(UTF_8));
    assertThat(quoted).isPrintable();
  }
}
