package dev.plimsoll.cli.internal.ask;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Selection;
import dev.plimsoll.spi.resolver.Question;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A plugin's own type of question: a record, whose components are filled from the command line. */
record QuestionForm(String plugin, Class<? extends Question<?>> type) {
  /** These have commands of their own, and the classes of their answers are not API. */
  private static final Pattern BUILT_IN = Pattern.compile("dev\\.plimsoll\\.(spi|api)\\.");

  static QuestionForm named(String name, List<LoadedPlugin> plugins) {
    List<QuestionForm> all =
        plugins.stream()
            .flatMap(
                plugin ->
                    plugin.questions().stream().map(type -> new QuestionForm(plugin.name(), type)))
            .filter(
                form -> form.type.isRecord() && !BUILT_IN.matcher(form.type.getName()).lookingAt())
            .toList();
    List<QuestionForm> named = all.stream().filter(form -> form.isNamed(name)).toList();
    if (named.isEmpty()) {
      throw refuse(
          "no plugin adds the question \""
              + name
              + "\"; "
              + (all.isEmpty() ? "give one that does with --plugin-dir" : "there is " + list(all)));
    }
    if (named.size() > 1) {
      throw refuse("more than one plugin has that question; name one of " + list(named));
    }
    return named.get(0);
  }

  private boolean isNamed(String name) {
    return name.equalsIgnoreCase(type.getSimpleName())
        || name.equalsIgnoreCase(plugin + "/" + type.getSimpleName());
  }

  Question<?> fill(List<String> words, Selection selection) {
    RecordComponent[] parts = type.getRecordComponents();
    if (words.size() != parts.length) {
      throw refuse("the question is asked as " + this);
    }
    Object[] values = new Object[parts.length];
    Arrays.setAll(values, i -> parse(parts[i], words.get(i), selection));
    try {
      Constructor<? extends Question<?>> canonical =
          type.getDeclaredConstructor(
              Stream.of(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical.newInstance(values);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw refuse(type.getSimpleName() + ": " + refusal.getMessage());
      }
      throw new PlimsollException(
          PLUGIN_FAILED,
          "plugin "
              + plugin
              + " failed to make its question: "
              + requireNonNullElse(e.getCause(), e),
          e);
    }
  }

  private Object parse(RecordComponent part, String word, Selection selection) {
    Function<String, Object> parser =
        Map.<Class<?>, Function<String, Object>>of(
                String.class, text -> text,
                int.class, Integer::valueOf,
                long.class, Long::valueOf,
                boolean.class, Setting.flag("flag", "")::parse,
                LabelSelector.class, LabelSelector::parse,
                ResourceKind.class, selection::kind,
                ObjectRef.class, text -> selection.named(text).ref())
            .get(part.getType());
    if (parser == null) {
      throw refuse(
          "%s cannot be asked from here, since its %s is a %s"
              .formatted(type.getSimpleName(), part.getName(), part.getType().getSimpleName()));
    }
    try {
      return parser.apply(word);
    } catch (NumberFormatException e) {
      throw refuse(part.getName() + ": \"" + word + "\" is not a whole number that fits");
    } catch (IllegalArgumentException e) {
      throw refuse(part.getName() + ": " + e.getMessage());
    }
  }

  private static String list(List<QuestionForm> forms) {
    return forms.stream().map(QuestionForm::toString).collect(joining(", "));
  }

  private static PlimsollException refuse(String message) {
    return new PlimsollException(INVALID_INPUT, message);
  }

  @Override
  public String toString() {
    return Stream.of(type.getRecordComponents())
        .map(part -> " " + part.getName().toUpperCase(Locale.ROOT))
        .collect(joining("", plugin + "/" + type.getSimpleName(), ""));
  }
}
