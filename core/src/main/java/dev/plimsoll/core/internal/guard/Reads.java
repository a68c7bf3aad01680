package dev.plimsoll.core.internal.guard;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * The sources that one run of a report has read, or that one resolver always rests on.
 *
 * Any thread may add. A read goes to whatever its thread is working for. A thread that core knows
 * nothing of, such as a listener's or a plugin's own, works for the owner of the lister; and what a
 * resolver so owns counts for all who ask it. That may count too much, but not too little.
 */
public final class Reads {
  private static final ThreadLocal<@Nullable Reads> CURRENT = new ThreadLocal<>();
  private static final Object STORAGE = new Object();

  /** For a question that the host asks outside any report. */
  private static final Reads UNCOUNTED = new Reads();

  private final Map<Object, Supplier<SourceStatus>> reads = new ConcurrentHashMap<>();

  /** Runs code whose reads, on this thread, are counted here. */
  public <T> T during(Supplier<T> code) {
    Reads outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return code.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** Runs a resolver that owns these reads, and counts them for whoever is asking. */
  <T> T answering(Supplier<T> code) {
    Reads asker = CURRENT.get();
    if (asker == null) {
      return UNCOUNTED.during(code);
    }
    try {
      return code.get();
    } finally {
      asker.addAll(this);
    }
  }

  /** Returns what this thread is working for, or else these. */
  Reads unlessOthers() {
    Reads current = CURRENT.get();
    return current == null ? this : current;
  }

  /** Adds a source, unless one with an equal key is there. */
  @SuppressWarnings("ReferenceEquality")
  void add(Object key, Supplier<SourceStatus> source) {
    if (this != UNCOUNTED && !reads.containsKey(key)) {
      reads.putIfAbsent(key, source);
    }
  }

  public void addStorage(Supplier<SourceStatus> source) {
    add(STORAGE, source);
  }

  public void addAll(Reads others) {
    if (!others.reads.isEmpty()) {
      others.reads.forEach(this::add);
    }
  }

  public boolean hasObjects() {
    return reads.keySet().stream().anyMatch(key -> !key.equals(STORAGE));
  }

  /** Returns the present status of storage, and then of the types. */
  public List<SourceStatus> statuses() {
    return reads.entrySet().stream()
        .map(read -> Map.entry(!read.getKey().equals(STORAGE), read.getValue().get()))
        .sorted(
            Map.Entry.<Boolean, SourceStatus>comparingByKey()
                .thenComparing(Map.Entry::getValue, comparing(SourceStatus::name)))
        .map(Map.Entry::getValue)
        .distinct()
        .toList();
  }
}
