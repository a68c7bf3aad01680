package dev.plimsoll.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("rewrites")
class PublicApiIT {
  static List<Library> libraries() {
    return Library.onClassPath();
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void itIsAsListed(Library library) throws IOException {
    Path listing = Path.of(library.artifact() + ".txt");
    if (Boolean.getBoolean("rewrite")) {
      Files.write(listing, library.api());
    }

    assertThat(listing)
        .as(
            "the public API; if the change is meant, run `mvn verify -Drewrite -pl"
                + " compatibility/api -am`")
        .usingCharset(UTF_8)
        .hasContent(String.join("\n", library.api()));
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void itMentionsNoInternalType(Library library) throws IOException {
    assertThat(library.api()).filteredOn(line -> line.contains(".internal.")).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void itsPackagesAreWithinItsModulesName(Library library) {
    String name = library.module().name();

    assertThat(library.module().packages())
        .isNotEmpty()
        .allSatisfy(each -> assertThat(each + ".").startsWith(name + "."));
  }
}
