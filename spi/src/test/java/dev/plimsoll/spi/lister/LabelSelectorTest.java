package dev.plimsoll.spi.lister;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a=b,", ",a", "a b", "a in b", "a in (b", "=b", "a=b=c", "a>b", "!a=b", "-a", "a=é", "a_",
        "a=.b", "/a", "a/", "A/b", "a/b/c"
      })
  void whatIsNoSelectorIsRefused(String text) {
    assertThatThrownBy(() -> LabelSelector.parse(text))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b/c_d.e-f=G_h.i-9", "a=", "0=0"})
  void namesMayHavePunctuationWithin(String text) {
    assertThat(LabelSelector.parse(text)).hasToString(text);
  }

  @Test
  void aNameHasAtMost63Characters() {
    assertThat(LabelSelector.parse("a".repeat(63)).isEmpty()).isFalse();
    assertThatThrownBy(() -> LabelSelector.parse("a".repeat(64)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void everyFormOfAFieldMeansTheSame() {
    Object structured =
        Map.of("matchLabels", Map.of("b", "2"), "matchExpressions", List.of(), "other", 1);
    assertThat(
            Stream.of("b == 2", Map.of("b", 2), structured).map(Value::of).map(LabelSelector::from))
        .containsOnly(LabelSelector.parse("b=2"));
  }

  @Test
  void aBadExpressionIsNamedByItsPath() {
    Value spec =
        Value.of(
            Map.of(
                "selector",
                Map.of("matchExpressions", List.of(Map.of("key", "a", "operator", "In")))));
    assertThatThrownBy(() -> LabelSelector.from(spec.get("selector")))
        .hasMessageStartingWith("selector.matchExpressions[0].values must be given");
  }
}
