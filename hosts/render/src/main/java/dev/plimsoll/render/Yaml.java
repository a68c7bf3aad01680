package dev.plimsoll.render;

import java.io.IOException;
import java.io.Writer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.dataformat.yaml.YAMLFactory;

/** Writes a document as YAML. */
final class Yaml {
  private Yaml() {}

  static void write(Object document, Writer out) {
    YAMLFactory factory =
        YAMLFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();
    try (JsonGenerator yaml =
        factory.createGenerator(ObjectWriteContext.empty(), new Escaping(out))) {
      Document.write(document, yaml);
    }
  }

  /**
   * YAML counts characters that change the direction of text as printable, so the library leaves
   * them. It writes every string in double quotes, within which this escape means the same.
   */
  private static final class Escaping extends Writer {
    private final Writer out;

    Escaping(Writer out) {
      this.out = out;
    }

    @Override
    public void write(char[] text, int from, int length) throws IOException {
      for (int i = from; i < from + length; i++) {
        if (text[i] < 0x80 || Text.isPrintable(text[i])) {
          out.write(text[i]);
        } else {
          out.write("\\u%04x".formatted((int) text[i]));
        }
      }
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
