package dev.plimsoll.k8s.simulation.internal.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.spi.PlimsollException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeapReserveTest {
  @Test
  void itGivesUpOnlyIfTheHeapRanOutAndIsStillFull() {
    HeapReserve reserve = new HeapReserve(1_000, () -> 0);
    HeapReserve relieved = new HeapReserve(1_000, () -> 1L << 30);
    System.gc();
    reserve.check();

    int tooMany = (int) Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / 8);

    assertThatThrownBy(() -> Stream.generate(() -> new long[tooMany]).toList())
        .isInstanceOf(OutOfMemoryError.class);

    relieved.check();

    assertThatThrownBy(reserve::check)
        .isInstanceOf(PlimsollException.class)
        .hasMessageContainingAll("too small", "1,000 pods");
  }
}
