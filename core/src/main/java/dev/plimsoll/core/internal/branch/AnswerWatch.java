package dev.plimsoll.core.internal.branch;

import dev.plimsoll.core.internal.objects.Scope;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.toolkit.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/*
 * One watched question, and what its last answer was read from.
 *
 * It is asked, and then its callback is told, by one thread at a time. Whatever wakes it meanwhile
 * only sets a flag, so nothing queues behind a slow callback, which next hears the newest answer.
 * Each read is noted before it is made, so no change can fall between the two.
 */
final class AnswerWatch<A> implements Scope {
  private static final Logger LOG = System.getLogger(AnswerWatch.class.getName());

  private record Read(TypeReaders type, Object key) {}

  private final Watches watches;
  private final Question<A> question;
  private final Consumer<Resolution<A>> callback;

  private Set<Read> reads = new HashSet<>();
  private boolean busy;
  private boolean woken;
  private volatile boolean closed;

  // These belong to the thread that has it busy.
  private @Nullable Resolution<A> last;
  private boolean warned;

  AnswerWatch(Watches watches, Question<A> question, Consumer<Resolution<A>> callback) {
    this.watches = watches;
    this.question = question;
    this.callback = callback;
  }

  @Override
  public Lister over(Need need, Lister lister) {
    return new NotingLister(this, watches.readersOf(need, lister), lister);
  }

  @Override
  public boolean hidesForecasts() {
    return false;
  }

  synchronized void note(TypeReaders type, Object key) {
    if (!closed && reads.add(new Read(type, key))) {
      type.add(key, this);
    }
  }

  /** Has the question asked again. */
  synchronized void wake() {
    woken = true;
    if (!busy && !closed) {
      busy = true;
      watches.askers.execute(this::ask);
    }
  }

  private void ask() {
    Set<Read> before = begin();
    boolean isNews = false;
    try {
      Resolution<A> now = watches.branches.resolve(this, question);
      isNews =
          last == null
              || !last.answer().equals(now.answer())
              || !last.reasons().equals(now.reasons());
      last = now;
    } catch (RuntimeException | Error e) {
      report(e);
    }
    forgetUnlessReadAgain(before);
    if (isNews) {
      watches.callbacks.execute(this::tell);
    } else {
      rest();
    }
  }

  private synchronized Set<Read> begin() {
    Set<Read> before = reads;
    reads = new HashSet<>();
    woken = false;
    return before;
  }

  private synchronized void forgetUnlessReadAgain(Set<Read> before) {
    for (Read read : before) {
      if (!reads.contains(read)) {
        read.type.remove(read.key, this);
      }
    }
  }

  private void tell() {
    try {
      if (!closed && last != null) {
        callback.accept(last);
      }
    } catch (Throwable e) {
      report(e);
    } finally {
      rest();
    }
  }

  /** A full heap is the host's to act on. Anything else warns once, as it tends to recur. */
  private void report(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      Threads.escalateIfError(failure);
      return;
    }
    LOG.log(
        closed || warned ? Level.DEBUG : Level.WARNING,
        "a watch of " + question.getClass().getSimpleName() + " goes on after a failure",
        failure);
    warned = true;
  }

  private synchronized void rest() {
    busy = false;
    if (woken) {
      wake();
    }
  }

  /** A call that is under way may finish. */
  synchronized void close() {
    closed = true;
    forgetUnlessReadAgain(begin());
  }
}
