package dev.plimsoll.spi.resolver;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.ObjectRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An answer or the reason why there is none, with the steps that led there. Immutable.
 *
 * @param <A> the type of the answer
 */
public final class Resolution<A> {
  private final @Nullable A answer;
  private final List<Reason> reasons;
  private final List<String> steps;
  private final Map<Reason, ObjectRef> subjects;

  private Resolution(@Nullable A answer, List<Reason> reasons, List<String> steps) {
    this(answer, reasons, steps, Map.of());
  }

  private Resolution(
      @Nullable A answer,
      List<Reason> reasons,
      List<String> steps,
      Map<Reason, ObjectRef> subjects) {
    this.answer = answer;
    this.reasons = reasons;
    this.steps = steps;
    this.subjects = subjects;
  }

  /** Returns an answer. */
  public static <A> Resolution<A> of(A answer) {
    return new Resolution<>(requireNonNull(answer), List.of(), List.of());
  }

  /** Returns the finding that there is no answer. No other resolver is asked. */
  public static <A> Resolution<A> none(Reason reason) {
    return new Resolution<>(null, List.of(reason), List.of());
  }

  /** Like {@link #none(Reason)}, where there is no fix to suggest. */
  public static <A> Resolution<A> none(String code, String message) {
    return none(new Reason(code, message, ""));
  }

  /** Leaves the question to the resolver that is next in priority. */
  public static <A> Resolution<A> pass() {
    return new Resolution<>(null, List.of(), List.of());
  }

  /** Returns a copy with these reasons added. */
  public Resolution<A> withReasons(List<Reason> more) {
    return new Resolution<>(answer, join(reasons, List.copyOf(more)), steps, subjects);
  }

  /** Returns a copy with another resolution's reasons added, each still about the same object. */
  public Resolution<A> withReasonsOf(Resolution<?> other) {
    return new Resolution<>(
        answer, join(reasons, other.reasons), steps, join(subjects, other.subjects));
  }

  /** Returns a copy with only the reasons that pass the test, each of them once. */
  public Resolution<A> keepingReasons(Predicate<Reason> test) {
    return reasons.isEmpty()
        ? this
        : new Resolution<>(
            answer, reasons.stream().filter(test).distinct().toList(), steps, subjects);
  }

  /**
   * Returns a copy whose reasons so far are about an object, except those that are already about
   * another. Programs then select by {@link #reasonsAbout}, and never by reading a message.
   */
  public Resolution<A> about(ObjectRef object) {
    if (reasons.isEmpty()) {
      return this;
    }
    Map<Reason, ObjectRef> all = new HashMap<>(subjects);
    reasons.forEach(reason -> all.putIfAbsent(reason, object));
    return new Resolution<>(answer, reasons, steps, all);
  }

  /** Returns a copy with one more step, in words. */
  public Resolution<A> withStep(String step) {
    return new Resolution<>(answer, reasons, join(steps, List.of(step)), subjects);
  }

  /** Goes on from the answer, if there is one. Reasons and steps so far are kept either way. */
  public <B> Resolution<B> then(Function<A, Resolution<B>> next) {
    Resolution<B> later = answer == null ? pass() : next.apply(answer);
    return new Resolution<>(
        later.answer,
        join(reasons, later.reasons),
        join(steps, later.steps),
        join(subjects, later.subjects));
  }

  private static <K, V> Map<K, V> join(Map<K, V> first, Map<K, V> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    Map<K, V> both = new HashMap<>(second);
    both.putAll(first);
    return both;
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** Converts the answer, if there is one. Reasons and steps are kept either way. */
  public <B> Resolution<B> map(Function<A, B> convert) {
    return then(found -> of(convert.apply(found)));
  }

  /** Returns whether it has neither an answer nor a reason, and so leaves the question open. */
  public boolean isPass() {
    return answer == null && reasons.isEmpty();
  }

  /** Returns the answer. */
  public Optional<A> answer() {
    return Optional.ofNullable(answer);
  }

  /** Returns why there is no answer or, if there is one, what to know about it. */
  public List<Reason> reasons() {
    return reasons;
  }

  /** Returns the reasons that were said to be {@link #about} an object. */
  public List<Reason> reasonsAbout(ObjectRef object) {
    return reasons.stream().filter(reason -> object.equals(subjects.get(reason))).toList();
  }

  /** Returns what was looked at, in order. */
  public List<String> steps() {
    return steps;
  }

  @Override
  public String toString() {
    return (answer == null ? "none" : answer) + " " + reasons;
  }
}
