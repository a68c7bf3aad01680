package dev.plimsoll.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.storage.internal.usage.Families;
import dev.plimsoll.testkit.FakeStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FamiliesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sh.helm.release.v1.web.v9 sh.helm.release.v1.web.v10 sh.helm.release.v1.db.v1 |"
            + " sh.helm.release.v1.web.v* sh.helm.release.v1.db.v1",
        "web-7d4b9c8f6d-x2x9z web-5f6b7c8d9-bcdfg web-admin | web-*-* web-admin",
        "db-0 db-1 db-10 | db-*",
        "cpol-0b5e9a52-7c1f-4d0e-a3b1-abcdefabcdef cpol-ffe4c1aa-0000-4d0e-aaaa-0123456789ab |"
            + " cpol-*",
        "web-0.17a8b3c4d5e6f708 web-0.17a8b3c4d5e6ffff | web-0.*",
        "reportx7k2p reportbcdfg | report*",
        "front back | front back"
      })
  void namesThatDifferOnlyInGeneratedPartsAreOneFamily(String names, String families) {
    FakeStore store = new FakeStore();
    Stream.of(names.split(" ")).forEach(name -> store.put("/things/" + name, 100));
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(store).plugin(new StoragePlugin()).start()) {
      Report storage = plimsoll.reports().named("storage").orElseThrow();
      Result result =
          plimsoll
              .reports()
              .run(storage, Arguments.parse(storage, Map.of("by", List.of("family"))));
      assertThat(result.table().asFields())
          .extracting(row -> row.asMap().get("family"))
          .containsExactlyInAnyOrder((Object[]) families.split(" "));
      for (Fields row : result.table().asFields()) {
        String family = String.valueOf(row.asMap().get("family"));
        assertThat(
                Stream.of(names.split(" "))
                    .filter(name -> Families.holds(family, ("/things/" + name).getBytes(UTF_8)))
                    .count())
            .as("the keys that %s leads to", family)
            .isEqualTo(row.asMap().get("objects"));
      }
      assertThat(plimsoll.reports().run(storage, Arguments.NONE).table().asFields())
          .as("seats, in a store that is not Kubernetes'")
          .singleElement()
          .matches(row -> row.asMap().get("listSeats") == null);
    }
  }
}
