package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResolversTest {
  record Greeting(String to) implements Question<String> {}

  private static Plugin plugin(String name, int priority, Resolver<Greeting, String> resolver) {
    return new Plugin() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public List<ResolverProvider<?, ?>> resolvers() {
        return List.of(
            ResolverProvider.of(Greeting.class, context -> resolver).withPriority(priority));
      }
    };
  }

  @Test
  void priorityAndThenNameDecideWhoAnswers() {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(plugin("z", 0, question -> Resolution.of("z")))
            .plugin(plugin("b", 0, question -> Resolution.of("b")))
            .plugin(
                plugin(
                    "y",
                    5,
                    question -> question.to.equals("me") ? Resolution.of("y") : Resolution.pass()))
            .start()) {
      assertThat(plimsoll.resolve(new Greeting("me")).answer()).hasValue("y");
      assertThat(plimsoll.resolve(new Greeting("you")).answer()).hasValue("b");
    }
  }

  @Test
  void aResolverThatThrowsSpoilsOneAnswerAndIsNamed() {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(plugin("rash", 0, question -> Resolution.of(question.to.substring(3))))
            .start()) {
      assertThat(plimsoll.resolve(new Greeting("")).reasons())
          .singleElement()
          .matches(Reason::isFailure)
          .extracting(Reason::message)
          .asString()
          .contains("plugin rash");
      assertThat(plimsoll.resolve(new Greeting("to all")).answer()).hasValue("all");
    }
  }

  @Test
  void aResolverThatThrowsGivesWayToTheNextButARefusalDoesNot() {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(plugin("steady", 0, question -> Resolution.of("hello")))
            .plugin(
                plugin(
                    "rash",
                    1,
                    question -> {
                      throw question.to.isEmpty()
                          ? new IllegalStateException()
                          : new PlimsollException(PlimsollException.Code.DENIED, "no");
                    }))
            .start()) {
      Resolution<String> greeting = plimsoll.resolve(new Greeting(""));
      assertThat(greeting.answer()).hasValue("hello");
      assertThat(greeting.reasons()).extracting(Reason::code).containsExactly(Reason.PLUGIN_FAILED);
      assertThat(plimsoll.resolve(new Greeting("me")).answer()).isEmpty();
    }
  }

  @Test
  void aQuestionThatNobodyAnswersSaysSo() {
    try (Plimsoll plimsoll = Plimsoll.builder().start()) {
      assertThat(plimsoll.resolve(new Greeting("")).reasons())
          .extracting(Reason::code)
          .containsExactly(Reason.UNANSWERED);
    }
  }
}
