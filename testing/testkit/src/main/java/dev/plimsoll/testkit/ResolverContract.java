package dev.plimsoll.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.Resolvers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * The rules that every {@link Resolver} keeps, as JUnit tests. Extend it with a cluster and an
 * example of each question. The resolvers run in a real host, which the subclass starts.
 *
 * @param <H> the type of the host: {@code Plimsoll}
 */
public abstract class ResolverContract<H extends Resolvers & AutoCloseable> {
  private static final int ASKERS = 4;
  private static final int ROUNDS = 10;

  /** A question, and what to expect of its answer. */
  protected static final class Example {
    private final Question<?> question;
    private final Consumer<Resolvers> check;

    private Example(Question<?> question, Consumer<Resolvers> check) {
      this.question = question;
      this.check = check;
    }
  }

  /** For subclasses. */
  protected ResolverContract() {}

  /** Returns the plugin under test. */
  protected abstract Plugin plugin();

  /**
   * Starts a host with these two plugins, and whatever settings and other plugins are needed:
   * {@code Plimsoll.builder().plugin(cluster).plugin(plugin).start()}.
   *
   * @param plugin stands for the plugin under test, with its settings and its resolvers
   */
  protected abstract H start(Plugin cluster, Plugin plugin);

  /** Puts the objects that the examples are about into an empty cluster. */
  protected abstract void populate(FakeCluster cluster);

  /** Returns at least one example of each type of question that the plugin answers. */
  protected abstract List<Example> examples();

  /** Returns how long a resolver may take to notice a change; by default, 30 seconds. */
  protected Duration patience() {
    return Eventually.PATIENCE;
  }

  /** Returns an example: a question that has an answer, and assertions on that answer. */
  protected static <A> Example example(Question<A> question, Consumer<A> assertions) {
    return new Example(
        question,
        host -> {
          Resolution<A> resolution = host.resolve(question);
          assertTrue(
              resolution.answer().isPresent()
                  && resolution.reasons().stream().noneMatch(Reason::isFailure),
              () -> question + " was not answered: " + resolution.reasons());
          assertions.accept(resolution.answer().orElseThrow());
        });
  }

  @Test
  final void everyQuestionHasAnExample() {
    List<Class<?>> lacking = new ArrayList<>();
    new ResolversOnly(plugin(), new FakeCluster())
        .resolvers()
        .forEach(provider -> lacking.add(provider.question()));
    assertTrue(!lacking.isEmpty(), "the plugin has no resolver");
    examples().forEach(example -> lacking.removeIf(example.question.getClass()::equals));
    assertEquals(List.of(), lacking, "questions with no example");
  }

  /** With a host for each, no resolver can lean on what another has read. */
  @Test
  final void answersEachExampleAlone() throws Exception {
    for (Example example : examples()) {
      try (H host = host(populated())) {
        example.check.accept(host);
      }
    }
  }

  @Test
  final void readsNothingWhileItIsMade() throws Exception {
    for (Example example : examples()) {
      FakeCluster cluster = populated();
      ResolversOnly plugin = new ResolversOnly(plugin(), cluster);
      try (H host = start(cluster, plugin)) {
        host.resolve(example.question);
      }
      assertEquals(List.of(), plugin.eager(), "resolvers whose factory read the cluster");
    }
  }

  @Test
  final void answersAlikeAgainAndOnAnyThread() throws Exception {
    ExecutorService askers = Executors.newFixedThreadPool(ASKERS);
    try (H host = host(populated())) {
      List<Example> examples = examples();
      Runnable asking = () -> examples.forEach(example -> example.check.accept(host));
      for (Future<Object> asked :
          askers.invokeAll(Collections.nCopies(ASKERS * ROUNDS, Executors.callable(asking)))) {
        asked.get();
      }
    } catch (ExecutionException e) {
      throw new AssertionError("asked repeatedly, from several threads: " + e.getCause(), e);
    } finally {
      askers.shutdownNow();
    }
  }

  @Test
  final void noticesObjectsThatComeLater() throws Exception {
    FakeCluster cluster = new FakeCluster();
    try (H host = host(cluster)) {
      examples().forEach(example -> host.resolve(example.question));
      populate(cluster);
      for (Example example : examples()) {
        Eventually.holds(patience(), () -> example.check.accept(host));
      }
    }
  }

  @Test
  final void survivesAnEmptyCluster() throws Exception {
    assertSurvives(new FakeCluster());
  }

  @Test
  final void survivesMissingAndMalformedFields() throws Exception {
    for (Object content : List.of(Map.of(), "not an object")) {
      FakeCluster cluster = populated();
      cluster.replaceContent(content);
      assertSurvives(cluster);
    }
  }

  @Test
  final void saysWhenItCouldNotLook() throws Exception {
    for (Example example : examples()) {
      FakeCluster cluster = populated();
      cluster.fail(new PlimsollException(PlimsollException.Code.DENIED, "the contract forbids it"));
      try (H host = host(cluster)) {
        Resolution<?> resolution = host.resolve(example.question);
        assertTrue(
            cluster.requests() == 0 || has(resolution, Reason.DENIED),
            () -> "the cluster refused, but " + example.question + " gave " + resolution);
      }
    }
  }

  @Test
  final void closingEndsItsThreads() throws Exception {
    FakeCluster cluster = populated();
    List<Example> examples = examples();
    ThreadWatch threads = new ThreadWatch();
    try (H host = threads.call(() -> host(cluster))) {
      for (Example example : examples) {
        threads.call(() -> host.resolve(example.question));
      }
    }
    Eventually.holds(patience(), () -> threads.assertNoneAlive("after closing"));
  }

  private void assertSurvives(FakeCluster cluster) throws Exception {
    try (H host = host(cluster)) {
      for (Example example : examples()) {
        Resolution<?> resolution = host.resolve(example.question);
        assertTrue(
            !has(resolution, Reason.PLUGIN_FAILED), () -> "it threw: " + resolution.reasons());
      }
    }
  }

  private static boolean has(Resolution<?> resolution, String code) {
    return resolution.reasons().stream().map(Reason::code).anyMatch(code::equals);
  }

  private FakeCluster populated() {
    FakeCluster cluster = new FakeCluster();
    populate(cluster);
    return cluster;
  }

  private H host(FakeCluster cluster) {
    return start(cluster, new ResolversOnly(plugin(), cluster));
  }
}
