package dev.plimsoll.render;

import java.io.StringWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes a document as JSON. */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .characterEscapes(new Escapes())
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          // What was cut off by a failure must not parse.
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  /** Lays it out as jq does. */
  private static final ObjectWriteContext PRETTY =
      new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
          return new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                      .withArrayEmptySeparator("")
                      .withObjectEmptySeparator(""))
              .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        }
      };

  private Json() {}

  /** Returns a document as one line. */
  public static String of(@Nullable Object document) {
    StringWriter text = new StringWriter();
    write(document, text, false);
    return text.toString();
  }

  public static void write(@Nullable Object document, Writer out, boolean pretty) {
    try (JsonGenerator json =
        FACTORY.createGenerator(pretty ? PRETTY : ObjectWriteContext.empty(), out)) {
      Document.write(document, json);
    }
  }

  /** Also escapes the characters past ASCII that a terminal would act on. */
  private static final class Escapes extends CharacterEscapes {
    private static final long serialVersionUID = 1L;
    private static final int[] ASCII = standardAsciiEscapesForJSON();

    @Override
    public int[] getEscapeCodesForAscii() {
      return ASCII;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return Text.isPrintable(character)
          ? null
          : new SerializedString("\\u%04x".formatted(character));
    }
  }
}
