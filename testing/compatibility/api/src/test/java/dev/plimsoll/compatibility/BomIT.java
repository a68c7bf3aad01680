package dev.plimsoll.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BomIT {
  @Test
  void itManagesEachLibraryAndNothingElse() throws IOException {
    String bom = Files.readString(Path.of("../../../bom/pom.xml"));
    String managed =
        bom.substring(
            bom.indexOf("<dependencyManagement>"), bom.indexOf("</dependencyManagement>"));

    assertThat(bom).doesNotContain("<parent>");
    assertThat(
            Pattern.compile("<artifactId>(.*)</artifactId>")
                .matcher(managed)
                .results()
                .map(match -> match.group(1)))
        .containsExactlyInAnyOrderElementsOf(
            Library.onClassPath().stream().map(Library::artifact).toList());
  }
}
