package dev.plimsoll.spi.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "4.02 | 4.02",
        "12.5 | 12.5",
        "4 | 4.0",
        "0 | 0.0",
        "1234.5678 | 1,234.57",
        "0.00426 | 0.0043",
        "-0.004 | -0.004",
        "1e10 | 10,000,000,000.0"
      })
  void aDecimalKeepsTwoPlacesAndIsNeverRoundedToNothing(double amount, String shown) {
    assertThat(Unit.DECIMAL.format(amount)).isEqualTo(shown);
  }
}
