package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionIT {
  private final Machine machine;
  private final Path home;

  CompletionIT(@TempDir Path folder) throws IOException {
    machine = Machine.in(folder).withJava();
    home = machine.install(Archive.PORTABLE, "my tools").getParent().getParent();
  }

  @Test
  void bashCompletesCommands() {
    String script =
        """
        source "$1/share/bash-completion/completions/plimsoll"
        read -r _ _ _ _ function _ < <(complete -p plimsoll)
        COMP_LINE='plimsoll vpa ex' COMP_WORDS=(plimsoll vpa ex) COMP_CWORD=2
        $function 2>/dev/null # compopt complains outside a terminal.
        echo "${COMPREPLY[@]}"
        """;

    assertThat(machine.run("bash", "-c", script, "bash", home).quietly()).isEqualTo("explain\n");
  }

  @ParameterizedTest
  @CsvSource({
    "sto, storage",
    "storage --snap, --snapshot",
    "nodes -o j, json",
    "storage --sort-by hist, historyBytes"
  })
  void kubectlIsGivenTheCandidatesAndADirective(String typed, String expected) {
    Path helper = home.resolve("bin/kubectl_complete-plimsoll");

    assertThat(machine.run(helper, List.of(typed.split(" "))).quietly().lines())
        .containsExactly(expected, ":0");
  }

  @Test
  void zshCompletesALineAtATerminal() {
    String script =
        """
        zmodload zsh/zpty
        export FUNCTIONS=$1/share/zsh/site-functions
        zpty shell "$2" -f
        zpty -w shell 'fpath+=($FUNCTIONS); autoload compinit; compinit -uD; plimsoll() { print "ran: $*." }'
        zpty -w shell $'plimsoll stor\\t--by names\\t'
        zpty -r shell seen '*ran: stor*.*'
        print -r -- $seen
        """;
    Path zsh = Machine.program("zsh");

    assertThat(machine.run(zsh, "-fc", script, "zsh", home, zsh).quietly())
        .contains("ran: storage --by namespace.");
  }
}
