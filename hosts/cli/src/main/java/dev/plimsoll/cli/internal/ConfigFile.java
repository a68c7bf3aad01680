package dev.plimsoll.cli.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLParser;

/**
 * Reads settings from a file. Nested and dotted names mean the same, and a list is joined with
 * commas. Messages give a line but never quote it, since it may hold a password.
 */
final class ConfigFile {
  private static final int LARGEST = 1 << 20;
  private static final int LONGEST_NUMBER = 40;
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^ *+([\\w.-]++:)?\\xA0");

  /** What is unlike this may be part of a value, so it must not be quoted as an unknown name. */
  private static final Pattern NAME =
      Pattern.compile("[a-z-]+|[A-Za-z][a-z0-9-]*\\.[\\w-]+(\\..*)?");

  private static final String NO_NAME = "this is not the name of a setting, such as etcd.endpoints";

  private final Path file;
  private final Map<String, String> settings = new LinkedHashMap<>();

  private ConfigFile(Path file) {
    this.file = file;
  }

  static Map<String, String> read(Path file) {
    ConfigFile config = new ConfigFile(file);
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new PlimsollException(
            INVALID_INPUT, file + " is over 1 MiB, so it is no settings file");
      }
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
      if (config.hasExtension(".properties")) {
        config.readProperties(text);
      } else {
        config.readYaml(text);
      }
      return config.settings;
    } catch (CharacterCodingException e) {
      throw new PlimsollException(INVALID_INPUT, file + " is not UTF-8 text", e);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
  }

  private boolean hasExtension(String extension) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
  }

  private void readProperties(String text) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw new PlimsollException(
          INVALID_INPUT, file + " has a bad escape; write a backslash twice", e);
    }
    for (String name : properties.stringPropertyNames()) {
      String value = properties.getProperty(name).strip();
      if (!NAME.matcher(name).matches() || (value.isEmpty() && !name.contains("."))) {
        long line = text.lines().takeWhile(each -> !each.strip().startsWith(name)).count() + 1;
        String where = line > text.lines().count() ? "" : ":" + line;
        throw new PlimsollException(INVALID_INPUT, file + where + ": " + NO_NAME);
      }
      settings.put(name, value);
    }
  }

  private void readYaml(String text) {
    requirePlainSpaces(text);
    // JSON is YAML, but for the tabs that editors indent it with.
    ObjectMapper mapper = hasExtension(".json") ? new JsonMapper() : new YAMLMapper();
    try (JsonParser parser = mapper.createParser(text)) {
      try {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
          if (token == JsonToken.START_OBJECT) {
            readMapping(parser, "");
          } else if (token != JsonToken.VALUE_NULL && !parser.getString().isEmpty()) {
            throw problem(
                parser.currentTokenLocation(),
                "expected lines of `name: value`; name=value needs a file called *.properties");
          }
        }
      } catch (JacksonException | IllegalArgumentException | IndexOutOfBoundsException e) {
        throw problem(
            e instanceof JacksonException bad && bad.getLocation() != null
                ? bad.getLocation()
                : parser.currentLocation(),
            "bad syntax here or just after; "
                + (hasExtension(".json")
                    ? "JSON allows no comments, NaN or comma before a closing bracket"
                    : "check the indentation (no tabs) and the quotes"));
      }
    }
  }

  /** Text that was copied from a web page has these, and YAML takes them for part of a word. */
  private void requirePlainSpaces(String text) {
    Matcher space = NO_BREAK_SPACE.matcher(text);
    if (space.find()) {
      long line = text.substring(0, space.end()).lines().count();
      throw new PlimsollException(
          INVALID_INPUT, file + ":" + line + ": replace the no-break space with a plain one");
    }
  }

  private void readMapping(JsonParser parser, String prefix) {
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      String name = prefix + parser.currentName();
      TokenStreamLocation at = parser.currentTokenLocation();
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT) {
        readMapping(parser, name + ".");
      } else if (token != JsonToken.VALUE_NULL && !NAME.matcher(name).matches()) {
        throw problem(at, NO_NAME);
      } else if (token != JsonToken.VALUE_NULL
          && settings.put(name, readValue(parser, name)) != null) {
        throw problem(parser.currentTokenLocation(), name + " is set twice");
      }
    }
  }

  private String readValue(JsonParser parser, String name) {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      return scalar(parser, name);
    }
    StringJoiner items = new StringJoiner(",");
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(scalar(parser, name));
    }
    return items.toString();
  }

  private String scalar(JsonParser parser, String name) {
    if (!parser.currentToken().isScalarValue()
        || (parser instanceof YAMLParser yaml && yaml.isCurrentAlias())) {
      throw problem(
          parser.currentTokenLocation(), name + " must be a plain value or a list of them");
    }
    // Programs write 3 as 3.0. In YAML, what looks like such a number may be a password.
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT && hasExtension(".json")) {
      BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
      if (Math.abs((long) number.scale()) <= LONGEST_NUMBER) {
        return number.toPlainString();
      }
    }
    return parser.getString();
  }

  private PlimsollException problem(TokenStreamLocation at, String what) {
    return new PlimsollException(INVALID_INPUT, file + ":" + at.getLineNr() + ": " + what);
  }
}
