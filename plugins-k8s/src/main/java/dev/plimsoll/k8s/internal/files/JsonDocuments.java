package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.internal.TreeReader;
import dev.plimsoll.k8s.internal.JsonTrees;
import dev.plimsoll.spi.lister.Projection;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** One JSON value, or several in a row. */
final class JsonDocuments implements Documents {
  private final JsonParser parser;

  JsonDocuments(Reader text) {
    parser = TreeReader.JSON.createParser(ObjectReadContext.empty(), text);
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

  private <T> @Nullable T checked(Supplier<@Nullable T> step) {
    try {
      return step.get();
    } catch (JacksonIOException e) {
      throw new UncheckedIOException(e.getCause());
    } catch (JacksonException e) {
      boolean cut =
          e instanceof UnexpectedEndOfInputException
              || String.valueOf(e.getMessage()).startsWith("Unexpected end-of-input");
      throw new BadSyntax(
          parser.currentLocation().getLineNr(),
          cut
              ? "the JSON ends too soon; was the file cut short?"
              : "bad JSON at column " + parser.currentLocation().getColumnNr());
    }
  }
}
