package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.formats.codec.TreeReader;
import dev.plimsoll.spi.lister.Projection;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;

/** One JSON value, or several in a row. */
final class JsonDocuments implements Documents {
  private final JsonParser parser;
  private boolean ended;

  JsonDocuments(Reader text) {
    Reader watched =
        new FilterReader(text) {
          @Override
          public int read(char[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            ended = count < 0;
            return count;
          }
        };
    parser = TreeReader.JSON.createParser(ObjectReadContext.empty(), watched);
  }

  @Override
  public boolean nextDocument() {
    return checked(parser::nextToken) != null;
  }

  @Override
  public boolean enterObject() {
    return parser.currentToken() == JsonToken.START_OBJECT;
  }

  @Override
  public @Nullable String nextMember() {
    String name = checked(parser::nextName);
    if (name != null) {
      checked(parser::nextToken);
    }
    return name;
  }

  @Override
  public boolean enterList() {
    return parser.currentToken() == JsonToken.START_ARRAY;
  }

  @Override
  public boolean nextElement() {
    return checked(parser::nextToken) != JsonToken.END_ARRAY;
  }

  @Override
  public @Nullable Object read() {
    return checked(() -> JsonTrees.read(parser, Projection.ALL));
  }

  @Override
  public int line() {
    return parser.currentTokenLocation().getLineNr();
  }

  private String limitPassed() {
    StreamReadConstraints limits = parser.streamReadConstraints();
    return parser.streamReadContext().getNestingDepth() >= limits.getMaxNestingDepth()
        ? "values are nested over " + limits.getMaxNestingDepth() + " deep"
        : "a value is too long: a number may have %d digits, a key %d characters and a string %d"
            .formatted(
                limits.getMaxNumberLength(),
                limits.getMaxNameLength(),
                limits.getMaxStringLength());
  }

  private <T> @Nullable T checked(Supplier<@Nullable T> step) {
    try {
      return step.get();
    } catch (JacksonIOException e) {
      throw new UncheckedIOException(e.getCause());
    } catch (StreamConstraintsException e) {
      throw new BadSyntax(parser.currentLocation().getLineNr(), limitPassed());
    } catch (JacksonException e) {
      throw new BadSyntax(
          parser.currentLocation().getLineNr(),
          ended
              ? "the JSON ends too soon; was the file cut short?"
              : "bad JSON at column "
                  + parser.currentLocation().getColumnNr()
                  + "; JSON allows no comments, NaN or comma before a closing bracket");
    }
  }
}
