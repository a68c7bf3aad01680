package dev.plimsoll.api.k8s;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.resolver.Question;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks which nodes must be added, and which can go, in a scenario. It keeps the same fields as
 * {@link ForecastOf}, and has the same limits. Immutable.
 *
 * <pre>{@code
 * plimsoll.resolve(new PlanOf(Scenario.NONE).surviving(PlanOf.Loss.ZONE).withHeadroom(10));
 * }</pre>
 */
public final class PlanOf implements Question<Plan> {
  /** There is no answer, since a zone's loss is to be survived and there is no second zone. */
  public static final String NO_OTHER_ZONE = "NoOtherZone";

  /** The most headroom that may be asked for, in percent. */
  public static final int MOST_HEADROOM = 90;

  /** What the cluster must have room to lose. More may be added. */
  public enum Loss {
    /** Nothing. */
    NONE,
    /** Any one node. */
    NODE,
    /** Any one zone. */
    ZONE
  }

  private final Scenario scenario;
  private final Loss loss;
  private final int headroom;
  private final Consumer<String> progress;

  /** Asks for a plan with no room to spare. */
  public PlanOf(Scenario scenario) {
    this(scenario, Loss.NONE, 0, step -> {});
  }

  private PlanOf(Scenario scenario, Loss loss, int headroom, Consumer<String> progress) {
    this.scenario = requireNonNull(scenario);
    this.loss = requireNonNull(loss);
    this.headroom = headroom;
    this.progress = requireNonNull(progress);
  }

  /** Returns a copy that keeps room for the pods of whatever is lost. */
  public PlanOf surviving(Loss what) {
    return new PlanOf(scenario, what, headroom, progress);
  }

  /** Returns a copy that keeps this percentage of each pool's CPU and memory unrequested. */
  public PlanOf withHeadroom(int percent) {
    if (percent < 0 || percent > MOST_HEADROOM) {
      throw new IllegalArgumentException("headroom is from 0 to " + MOST_HEADROOM + ": " + percent);
    }
    return new PlanOf(scenario, loss, percent, progress);
  }

  /** Returns an equal copy that says now and then, on the asking thread, how far it has come. */
  public PlanOf withProgress(Consumer<String> listener) {
    return new PlanOf(scenario, loss, headroom, listener);
  }

  /** Returns the changes that are taken as given. */
  public Scenario scenario() {
    return scenario;
  }

  /** Returns what the cluster must have room to lose. */
  public Loss loss() {
    return loss;
  }

  /** Returns the percentage that stays unrequested. */
  public int headroom() {
    return headroom;
  }

  /** Returns what hears how far the search has come. */
  public Consumer<String> progress() {
    return progress;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlanOf that
        && scenario.equals(that.scenario)
        && loss == that.loss
        && headroom == that.headroom;
  }

  @Override
  public int hashCode() {
    return Objects.hash(scenario, loss, headroom);
  }
}
