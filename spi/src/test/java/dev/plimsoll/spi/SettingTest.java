package dev.plimsoll.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingTest {
  @ParameterizedTest
  @CsvSource({"500ms,500", "30s,30000", "1m30s,90000", "1.5h,5400000", "' 2 s ',2000"})
  void durationsAreSpelledAsInGo(String text, long millis) {
    assertThat(Setting.duration("a", "").parse(text)).isEqualTo(Duration.ofMillis(millis));
  }

  @ParameterizedTest
  @CsvSource({
    "30,needs a unit",
    "-1s,is not a duration",
    "1s2,is not a duration",
    "0s,is not between",
    "99999999999h,is not between"
  })
  void badDurationsSayWhy(String text, String why) {
    assertThatThrownBy(() -> Setting.duration("a", "").parse(text)).hasMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource({
    "8589934592,8589934592",
    "8Gi,8589934592",
    "8 GiB,8589934592",
    "8GB,8000000000",
    "1.5k,1500",
    "2mi,2097152"
  })
  void sizesAreExact(String text, long bytes) {
    assertThat(Setting.bytes("a", "").parse(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "1,024", "lots", "9999999999999Ti"})
  void badSizesAreRefused(String text) {
    assertThatThrownBy(() -> Setting.bytes("a", "").parse(text))
        .hasMessageStartingWith('"' + text + '"');
  }

  @Test
  void ownVariableComesBeforeAnotherTools() {
    assertThat(Setting.text("my-store.page-size", "").withVariable("THEIRS").variables())
        .containsExactly("PLIMSOLL_MY_STORE_PAGE_SIZE", "THEIRS");
  }
}
