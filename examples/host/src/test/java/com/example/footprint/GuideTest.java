package com.example.footprint;

import dev.plimsoll.testkit.tools.Guide;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GuideTest {
  @Test
  void theGuideShowsOnlyCodeThatIsHere() throws IOException {
    Guide.assertQuotes(Path.of("../../docs/embedding.md"), Path.of(".."));
    Guide.assertQuotes(Path.of("../../README.md"), Path.of(".."));
  }
}
