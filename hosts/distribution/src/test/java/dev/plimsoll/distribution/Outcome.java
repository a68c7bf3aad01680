package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How a program ended. */
record Outcome(int status, String out, String err) {
  /** Returns what it printed, having checked that it succeeded without a word on stderr. */
  String quietly() {
    assertThat(err).isEmpty();
    assertThat(status).isZero();
    return out;
  }

  JsonNode json() {
    return new JsonMapper().readTree(quietly());
  }

  void assertRefused(String... words) {
    assertThat(err).contains(words).hasLineCount(1);
    assertThat(status).isEqualTo(2);
    assertThat(out).isEmpty();
  }
}
