package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.toolkit.Threads;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A lock that is held during I/O. One source can be closed while its threads wait for another's,
 * which a monitor would not allow.
 */
final class InterruptibleLock {
  private final Lock lock = new ReentrantLock();

  <T> T holding(Supplier<T> code) {
    try {
      if (!lock.tryLock()) {
        lock.lockInterruptibly();
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
    try {
      return code.get();
    } finally {
      lock.unlock();
    }
  }
}
