package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.spi.PlimsollException;
import java.lang.ref.SoftReference;
import java.util.function.LongSupplier;

/**
 * Lets a simulation that outgrows the heap give up, where it would otherwise end a server. The JVM
 * frees what is only softly held before it refuses anyone memory, so the loss of this reserve is
 * the last warning, and leaves other threads room until the simulation has let go.
 */
final class HeapReserve {
  private static final int MOST_BYTES = 16 << 20;
  private static final int BYTES_A_POD = 256;

  private final int pods;
  private final int bytes;
  private final LongSupplier freeBytes;
  private SoftReference<byte[]> reserve;

  HeapReserve(int pods, LongSupplier freeBytes) {
    this.pods = pods;
    this.freeBytes = freeBytes;
    bytes = (int) Math.min(MOST_BYTES, (long) BYTES_A_POD * pods);
    reserve = new SoftReference<>(new byte[bytes]);
  }

  static long freeBytes() {
    Runtime jvm = Runtime.getRuntime();
    return jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
  }

  /** Throws if the heap has filled up. The JVM also takes a reserve that has long lain idle. */
  void check() {
    if (reserve.get() != null) {
      return;
    }
    if (freeBytes.getAsLong() < 3L * bytes) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "a heap of %,d MiB is too small to play this out on %,d pods; raise it with JAVA_OPTS=-Xmx1g, or raise a container's memory limit"
              .formatted(Runtime.getRuntime().maxMemory() >> 20, pods));
    }
    reserve = new SoftReference<>(new byte[bytes]);
  }
}
