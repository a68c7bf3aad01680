package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.testkit.FakeStore;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ComposingResolversTest {
  record Greeting(String to) implements Question<String> {}

  record Faults() implements Question<List<String>> {}

  private static TestPlugin greeter(
      String name, int priority, BiFunction<ResolverContext, Greeting, Resolution<String>> answer) {
    return new TestPlugin(name)
        .with(
            ResolverProvider.of(
                    Greeting.class, context -> question -> answer.apply(context, question))
                .withPriority(priority));
  }

  private static final Plugin PLAIN =
      greeter("plain", 0, (context, question) -> Resolution.of("hello " + question.to));

  @Test
  void eachResolverAmendsTheAnswerOfTheNext() {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(PLAIN)
            .plugin(
                greeter(
                    "loud",
                    1,
                    (context, question) -> context.next(question).map(text -> text + "!")))
            .plugin(
                greeter(
                    "quoted",
                    2,
                    (context, question) -> context.next(question).map(text -> "<" + text + ">")))
            .start()) {
      assertThat(plimsoll.resolve(new Greeting("you")).answer()).hasValue("<hello you!>");
    }
  }

  @Test
  void askingTheSameQuestionAgainReachesTheNextResolver() {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(PLAIN)
            .plugin(
                greeter(
                    "loud",
                    1,
                    (context, question) -> context.resolve(question).map(text -> text + "!")))
            .start()) {
      Resolution<String> greeting = plimsoll.resolve(new Greeting("you"));
      assertThat(greeting.answer()).hasValue("hello you!");
      assertThat(greeting.reasons()).isEmpty();
    }
  }

  @Test
  void anotherQuestionOfTheSameTypeStartsFromTheTop() {
    Plugin shortens =
        greeter(
            "shortens",
            1,
            (context, question) ->
                question.to.length() > 1
                    ? context
                        .resolve(new Greeting(question.to.substring(1)))
                        .map(text -> text + ".")
                    : Resolution.pass());
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(PLAIN).plugin(shortens).start()) {
      assertThat(plimsoll.resolve(new Greeting("you")).answer()).hasValue("hello u..");
    }
  }

  @Test
  void amendingWhatNobodyAnswersIsUnanswered() {
    try (Plimsoll plimsoll =
        Plimsoll.builder().plugin(greeter("loud", 1, ResolverContext::next)).start()) {
      assertThat(plimsoll.resolve(new Greeting("you")).reasons())
          .extracting(Reason::code)
          .containsExactly(Reason.UNANSWERED);
    }
  }

  @Test
  void rulesAddUpAndOneThatCannotLookSpoilsOnlyItsOwnPart() {
    TestPlugin rules =
        new TestPlugin("rules")
            .with(ResolverProvider.rule(Faults.class, context -> question -> List.of("first")))
            .with(
                ResolverProvider.rule(
                    Faults.class,
                    context ->
                        question -> {
                          throw new PlimsollException(PlimsollException.Code.DENIED, "no");
                        }))
            .with(
                ResolverProvider.rule(
                    Faults.class,
                    context ->
                        question -> {
                          throw new IllegalStateException();
                        }))
            .with(ResolverProvider.rule(Faults.class, context -> question -> List.of("last")));
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(rules).start()) {
      Resolution<List<String>> faults = plimsoll.resolve(new Faults());
      assertThat(faults.answer()).hasValue(List.of("first", "last"));
      assertThat(faults.reasons())
          .extracting(Reason::code)
          .containsExactly(Reason.DENIED, Reason.PLUGIN_FAILED);
    }
  }

  @Test
  void aResolverReadsStorageAndTheHostsClock() {
    FakeStore store = new FakeStore();
    store.put("/pods/a", 120);
    Plugin sizes =
        greeter(
            "sizes",
            0,
            (context, question) ->
                Resolution.of(
                    context.storage().of(question.to).valueBytes()
                        + " at "
                        + context.clock().instant()));
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(store)
            .plugin(sizes)
            .clock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))
            .start()) {
      assertThat(plimsoll.resolve(new Greeting("pods")).answer())
          .hasValue("120 at 1970-01-01T00:00:00Z");
    }
  }

  @Test
  void whatIsSharedIsMadeOnceForEachHost() {
    Plugin counter =
        greeter(
            "counter",
            0,
            (context, question) ->
                Resolution.of(
                    "call "
                        + context
                            .shared(AtomicInteger.class, any -> new AtomicInteger())
                            .incrementAndGet()));
    try (Plimsoll one = Plimsoll.builder().plugin(counter).start();
        Plimsoll other = Plimsoll.builder().plugin(counter).start()) {
      assertThat(
              Stream.of(one, one, other)
                  .map(host -> host.resolve(new Greeting("")).answer().orElseThrow()))
          .containsExactly("call 1", "call 2", "call 1");
    }
  }

  @Test
  void theEntriesOfAMapSettingAddUpAndTheStrongestLayerWins() {
    Setting<Map<String, Integer>> prices =
        Setting.mapOf(Setting.count("cost.prices", "By resource"));
    Plugin cost =
        greeter(
                "cost",
                0,
                (context, question) -> Resolution.of(context.settings().get(prices).toString()))
            .with(prices);
    try (Plimsoll unset = Plimsoll.builder().plugin(cost).start();
        Plimsoll plimsoll =
            Plimsoll.builder()
                .plugin(cost)
                .defaults(
                    Map.of(
                        "cost.prices.cpu",
                        "1",
                        "cost.prices.nvidia.com/gpu",
                        "90",
                        "cost.prices.memory",
                        "1"))
                .environment(Map.of("PLIMSOLL_COST_PRICES", "cpu=2, memory=2"))
                .set("cost.prices.cpu", "3")
                .start()) {
      assertThat(unset.resolve(new Greeting("")).answer()).hasValue("{}");
      assertThat(plimsoll.resolve(new Greeting("")).answer())
          .hasValue("{cpu=3, memory=2, nvidia.com/gpu=90}");
    }
    assertThatThrownBy(() -> Plimsoll.builder().plugin(cost).set("cost.prices.cpu", "dear").start())
        .hasMessageContaining("cost.prices: cpu: \"dear\"");
  }
}
