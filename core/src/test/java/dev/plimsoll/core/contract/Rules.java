package dev.plimsoll.core.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.PlimsollException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs a contract's rules by hand. The contracts are tried here, and not in the testkit, because
 * that of resolvers needs a host and the testkit does not depend on core.
 */
final class Rules {
  /** All that the wrong providers do is done at once, so there is little to wait for. */
  static final Duration PATIENCE = Duration.ofMillis(200);

  private Rules() {}

  static void assertBroken(Object contract, String rule, String words) {
    assertThatThrownBy(
            () ->
                ReflectionSupport.invokeMethod(
                    ReflectionSupport.findMethod(contract.getClass(), rule).orElseThrow(),
                    contract))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(words);
  }

  static List<String> of(Class<?> contract) {
    return AnnotationSupport.findAnnotatedMethods(
            contract, Test.class, HierarchyTraversalMode.TOP_DOWN)
        .stream()
        .map(method -> method.getName())
        .toList();
  }

  /** Starts a thread that lives until the latch opens. */
  static void leakThread(CountDownLatch latch) {
    Thread thread =
        new Thread(
            () -> {
              try {
                latch.await();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            },
            "leaked");
    thread.setDaemon(true);
    thread.start();
  }

  static PlimsollException outage() {
    return new PlimsollException(PlimsollException.Code.UNAVAILABLE, "it is down");
  }
}
