package dev.plimsoll.api.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
  @ParameterizedTest
  @CsvSource({
    "608u,0.000608",
    "5866711668n,5.866711668",
    "129e6,129000000",
    "1E,1e18",
    "1E3,1000",
    ".5,0.5",
    "+1,1",
    "1.,1",
    "1.5Gi,1610612736",
    "1Ei,1152921504606846976",
    "9Ei,9223372036854775807",
    "0.1n,0.000000001",
    "-2k,-2000",
    "2728711509333m,2728711509.333"
  })
  void everySpellingIsExact(String text, BigDecimal amount) {
    assertThat(Quantity.parse(text).amount()).isEqualByComparingTo(amount);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1K", "1ki", "1 Gi", "1GB", "1,5", "Mi", "1e999999999"})
  void whatKubernetesRefusesIsRefused(String text) {
    assertThatThrownBy(() -> Quantity.parse(text)).hasMessageContaining("is not a quantity");
  }

  @ParameterizedTest
  @CsvSource({
    "0,0",
    "1.5,1500m",
    "402653184,402653184",
    "2048Mi,2Gi",
    "1.5Gi,1536Mi",
    "0.5Ki,512",
    "12e8,1200e6",
    "262144000,262144k",
    "1000E,1000E"
  })
  void spellingIsKubernetesCanonicalOne(String text, String spelled) {
    assertThat(Quantity.parse(text)).hasToString(spelled);
  }

  @Property(seed = "1")
  void spellingLosesNothing(@ForAll long digits, @ForAll byte shift) {
    Quantity quantity = Quantity.of(BigDecimal.valueOf(digits, shift % 10));
    assertThat(Quantity.parse(quantity.toString())).isEqualTo(quantity);
  }
}
