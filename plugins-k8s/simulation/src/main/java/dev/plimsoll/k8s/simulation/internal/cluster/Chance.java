package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Everything that could go either way in one run of a scenario: which of two good nodes is chosen,
 * what happens first, and how each thing that is not modelled turns out. A forecast is certain of
 * only what all its runs agree on. The same number gives the same run.
 */
public final class Chance {
  /** What a run overlooks, in order to try a fix or to show what a release is meant to do. */
  public enum Waiver {
    NONE,
    QUOTAS,
    /** Every rollout finishes and every pod is admitted, and no other pod is touched. */
    EVERYTHING
  }

  /** In points of the scheduler's score, of which a scorer gives up to 100 times its weight. */
  private static final int[] NOISE = {0, 0, 0, 10, 0, 40, 10, 150};

  private final int run;
  private final Waiver waiver;
  private final SplittableRandom random;
  private final Map<Reason, Boolean> outcomes = new LinkedHashMap<>();
  private boolean delayed;

  public Chance(int run, Waiver waiver) {
    this.run = run;
    this.waiver = waiver;
    random = new SplittableRandom(run);
  }

  /**
   * The first run is the one that is shown. It takes everything in order, and hopes for the best.
   */
  public boolean isFirst() {
    return run == 0;
  }

  public boolean waives(Waiver what) {
    return waiver == what || waiver == Waiver.EVERYTHING;
  }

  /** Returns whether something that is not known turns out well. The second run fears the worst. */
  public boolean hopes(Reason doubt) {
    return outcomes.computeIfAbsent(doubt, first -> run != 1 && (run < 3 || random.nextBoolean()));
  }

  /** Returns what has been put to {@link #hopes}. */
  public Set<Reason> doubts() {
    return outcomes.keySet();
  }

  public <T> List<T> shuffled(Collection<T> things) {
    List<T> list = new ArrayList<>(things);
    for (int i = list.size() - 1; i > 0 && !isFirst(); i--) {
      Collections.swap(list, i, random.nextInt(i + 1));
    }
    return list;
  }

  /** Returns 1 if small pods come first in this run, -1 if large ones do, and else 0. */
  public int orderBySize() {
    return run % 6 == 1 ? 1 : run % 6 == 2 ? -1 : 0;
  }

  /** Returns whether, in this run, what could be done side by side is done in turn. */
  public boolean goesInTurn() {
    return run % 4 >= 2;
  }

  /** Returns an index below a bound: the first in the first run. */
  public int pick(int bound) {
    return isFirst() ? 0 : random.nextInt(bound);
  }

  /** Returns what breaks a tie, and stands for the scorers that are not modelled. */
  public double noise() {
    return isFirst() ? 0 : random.nextDouble() * (0.9 + NOISE[run % NOISE.length]);
  }

  /** Returns whether a step that could be taken now is left for the next round. */
  public boolean delays() {
    boolean delays = run > 2 && run % 3 != 1 && random.nextInt(3) == 0;
    delayed |= delays;
    return delays;
  }

  /** Returns whether a step has been left since this was last asked. */
  public boolean hasDelayed() {
    boolean has = delayed;
    delayed = false;
    return has;
  }
}
