package dev.plimsoll.api.k8s;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What one rule of {@link HealthOf} looked at, found and had to skip. Immutable. */
public final class Check {
  private final String noun;
  private final int count;
  private final List<Finding> findings;
  private final List<Reason> skipped;

  private Check(String noun, int count, List<Finding> findings, List<Reason> skipped) {
    this.noun = requireNonNull(noun);
    this.count = count;
    this.findings = List.copyOf(findings);
    this.skipped = List.copyOf(skipped);
  }

  /**
   * Returns a check that skipped nothing.
   *
   * @param noun one of the things that it looked at, such as {@code node}; its plural adds an s
   */
  public static Check of(String noun, int count, List<Finding> findings) {
    return new Check(noun, count, findings, List.of());
  }

  /**
   * Returns a copy that left these things out. A failure among them makes the result incomplete.
   */
  public Check skipping(List<Reason> reasons) {
    return new Check(noun, count, findings, reasons);
  }

  /** Returns what it looked at, in the singular. */
  public String noun() {
    return noun;
  }

  /** Returns how many of those it looked at. */
  public int count() {
    return count;
  }

  /** Returns what is wrong. */
  public List<Finding> findings() {
    return findings;
  }

  /** Returns what it left out, and why. */
  public List<Reason> skipped() {
    return skipped;
  }

  /** One thing that is wrong. There is one for each code and object. Immutable. */
  public static final class Finding {
    /** A node is not ready. */
    public static final String NODE_NOT_READY = "NodeNotReady";

    /** A workload's pods have no node, and would not get one. */
    public static final String UNSCHEDULABLE = "Unschedulable";

    /** A quota refuses a workload's pods. */
    public static final String QUOTA_EXCEEDED = "QuotaExceeded";

    /** A rollout cannot start or finish. */
    public static final String ROLLOUT_BLOCKED = "RolloutBlocked";

    /** A workload has too few ready pods. */
    public static final String WORKLOAD_UNAVAILABLE = "WorkloadUnavailable";

    /** A budget can never allow an eviction. */
    public static final String DRAIN_BLOCKED = "DrainBlocked";

    private final Severity severity;
    private final Reason reason;
    private final ObjectRef object;

    // These are set only on a fresh copy, before anybody else has seen it.
    private Optional<Origin> origin = Optional.empty();
    private OptionalInt pods = OptionalInt.empty();
    private boolean clusterWide;
    private List<String> command = List.of();
    private List<Key> causes = List.of();

    private Finding(Severity severity, Reason reason, ObjectRef object) {
      this.severity = requireNonNull(severity);
      this.reason = requireNonNull(reason);
      this.object = requireNonNull(object);
    }

    /** Returns a finding about the object to mend. */
    public static Finding of(Severity severity, Reason reason, ObjectRef object) {
      return new Finding(severity, reason, object);
    }

    /** Returns a finding about the object to mend, at its line if it came from a file. */
    public static Finding of(Severity severity, Reason reason, KubeObject object) {
      return of(severity, reason, object.ref()).at(object.origin());
    }

    private Finding with(Consumer<Finding> change) {
      Finding copy = new Finding(severity, reason, object);
      copy.origin = origin;
      copy.pods = pods;
      copy.clusterWide = clusterWide;
      copy.command = command;
      copy.causes = causes;
      change.accept(copy);
      return copy;
    }

    /** Returns a copy that is shown at this line, unless it has one already. */
    public Finding at(Optional<Origin> place) {
      return with(copy -> copy.origin = origin.or(() -> place));
    }

    /** Returns a copy that affects so many pods. A change that raises the count makes it worse. */
    public Finding affecting(long count) {
      return with(copy -> copy.pods = OptionalInt.of((int) Math.min(count, Integer.MAX_VALUE)));
    }

    /** Returns a copy that affects the whole cluster, and so comes first within its severity. */
    public Finding affectingAll() {
      return with(copy -> copy.clusterWide = true);
    }

    /**
     * Returns a copy with the command that shows more, as unquoted words. One that starts with
     * {@code kubectl} or {@code plimsoll} is aimed at the cluster for you.
     */
    public Finding shownBy(List<String> words) {
      return with(copy -> copy.command = List.copyOf(words));
    }

    /**
     * Returns a copy that is only a consequence of another finding, if any rule has that one. It is
     * then named under that one, and is not listed itself. Of several, the first counts.
     */
    public Finding following(String code, ObjectRef other) {
      return with(
          copy ->
              copy.causes =
                  Stream.concat(causes.stream(), Stream.of(Key.of(code, other))).toList());
    }

    /** Returns how bad it is. */
    public Severity severity() {
      return severity;
    }

    /** Returns its code, its cause in a sentence, and the fix. */
    public Reason reason() {
      return reason;
    }

    /** Returns the object to mend. */
    public ObjectRef object() {
      return object;
    }

    /** Returns the file and line to mend. */
    public Optional<Origin> origin() {
      return origin;
    }

    /** Returns how many pods it affects, if they were counted. */
    public OptionalInt pods() {
      return pods;
    }

    /** Returns whether it affects the whole cluster. */
    public boolean isClusterWide() {
      return clusterWide;
    }

    /** Returns the words of the command that shows more, if there is one. */
    public List<String> command() {
      return command;
    }

    /** Returns what tells it from other findings. */
    public Key key() {
      return Key.of(reason.code(), object);
    }

    /** Returns the findings that it would be a consequence of. */
    public List<Key> causes() {
      return causes;
    }

    @Override
    public String toString() {
      return reason.code() + " in " + object;
    }
  }

  /**
   * What tells findings apart, also before and after a change.
   *
   * @param code the finding's code
   * @param object its object, without a version or a UID
   */
  public record Key(String code, ObjectRef object) {
    /** Returns the key of a finding with this code on this object. */
    public static Key of(String code, ObjectRef object) {
      return new Key(
          code,
          ObjectRef.of(object.resourceKind().anyVersion(), object.namespace(), object.name()));
    }
  }
}
