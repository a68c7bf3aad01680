package dev.plimsoll.core.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.ResolverContract;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A resolver that keeps the contract, and fails it when given any one flaw. */
class WrongResolverTest extends ResolverContract<Plimsoll> {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");

  record NodeOf(String pod) implements Question<String> {}

  record Untested() implements Question<String> {}

  enum Flaw {
    UNTESTED_QUESTION("everyQuestionHasAnExample", "Untested"),
    UNDECLARED_FIELD("answersEachExampleAlone", "was not answered"),
    READS_IN_FACTORY("readsNothingWhileItIsMade", "NodeOf"),
    ANSWERS_ONCE("answersAlikeAgainAndOnAnyThread", "asked repeatedly"),
    CACHES_FOR_EVER("noticesObjectsThatComeLater", "was not answered"),
    ASSUMES_THE_OBJECT("survivesAnEmptyCluster", "it threw"),
    ASSUMES_THE_FIELD("survivesMissingAndMalformedFields", "it threw"),
    SWALLOWS_REFUSAL("saysWhenItCouldNotLook", "the cluster refused"),
    LEAKS_THREAD("closingEndsItsThreads", "leaked");

    final String rule;
    final String words;

    Flaw(String rule, String words) {
      this.rule = rule;
      this.words = words;
    }
  }

  private final Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
  private final CountDownLatch end = new CountDownLatch(1);

  @ParameterizedTest
  @EnumSource
  void aFlawBreaksItsRule(Flaw flaw) {
    flaws.add(flaw);
    Rules.assertBroken(this, flaw.rule, flaw.words);
  }

  @Test
  void everyRuleHasAFlaw() {
    assertThat(Flaw.values())
        .extracting(flaw -> flaw.rule)
        .containsAll(Rules.of(ResolverContract.class));
  }

  @AfterEach
  void endThreads() {
    end.countDown();
  }

  @Override
  protected Duration patience() {
    return flaws.isEmpty() ? super.patience() : Rules.PATIENCE;
  }

  @Override
  protected Plugin plugin() {
    return new Plugin() {
      @Override
      public String name() {
        return "wrong";
      }

      @Override
      public List<ResolverProvider<?, ?>> resolvers() {
        ResolverProvider<?, ?> tested =
            ResolverProvider.of(NodeOf.class, WrongResolverTest.this::resolver);
        return flaws.contains(Flaw.UNTESTED_QUESTION)
            ? List.of(
                tested,
                ResolverProvider.of(Untested.class, context -> question -> Resolution.of("")))
            : List.of(tested);
      }
    };
  }

  private Resolver<NodeOf, String> resolver(ResolverContext context) {
    Lister pods =
        context
            .listers()
            .lister(
                POD,
                flaws.contains(Flaw.UNDECLARED_FIELD)
                    ? Projection.NONE
                    : Projection.of("spec.nodeName"));
    if (flaws.contains(Flaw.READS_IN_FACTORY)) {
      pods.start();
    }
    if (flaws.contains(Flaw.LEAKS_THREAD)) {
      Rules.leakThread(end);
    }
    Map<NodeOf, Resolution<String>> cache = new ConcurrentHashMap<>();
    AtomicBoolean asked = new AtomicBoolean();
    return question -> {
      if (asked.getAndSet(true) && flaws.contains(Flaw.ANSWERS_ONCE)) {
        return Resolution.pass();
      }
      return flaws.contains(Flaw.CACHES_FOR_EVER)
          ? cache.computeIfAbsent(question, same -> nodeOf(pods, question))
          : nodeOf(pods, question);
    };
  }

  private Resolution<String> nodeOf(Lister pods, NodeOf question) {
    Resolution<String> none = Resolution.none(Reason.NOT_FOUND, "it is on no node");
    try {
      Optional<KubeObject> pod = pods.get("shop", question.pod);
      if (pod.isEmpty() && !flaws.contains(Flaw.ASSUMES_THE_OBJECT)) {
        return none;
      }
      Optional<String> node = pod.orElseThrow().field("spec.nodeName").scalar();
      return node.isEmpty() && !flaws.contains(Flaw.ASSUMES_THE_FIELD)
          ? none
          : Resolution.of(node.orElseThrow());
    } catch (PlimsollException e) {
      if (flaws.contains(Flaw.SWALLOWS_REFUSAL)) {
        return none;
      }
      throw e;
    }
  }

  @Override
  protected Plimsoll start(Plugin cluster, Plugin plugin) {
    return Plimsoll.builder().plugin(cluster).plugin(plugin).start();
  }

  @Override
  protected void populate(FakeCluster cluster) {
    cluster.put(POD, "shop", "web", Map.of("spec", Map.of("nodeName", "a")));
  }

  @Override
  protected List<Example> examples() {
    return List.of(example(new NodeOf("web"), node -> assertThat(node).isEqualTo("a")));
  }
}
