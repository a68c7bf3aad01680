package dev.plimsoll.core.internal.guard;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.feed.Metadata;
import dev.plimsoll.spi.feed.PodRelation;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;

/** A relation that, where it fails, relates nothing; the feed's other kinds go on. */
final class GuardedRelation implements PodRelation {
  private final Guard guard;
  private final PodRelation relation;
  private final List<Input> inputs;

  /** Reads the relation's inputs, so it must itself be called within the guard. */
  GuardedRelation(Guard guard, PodRelation relation) {
    this.guard = guard;
    this.relation = relation;
    inputs = relation.inputs().stream().<Input>map(GuardedInput::new).toList();
  }

  @Override
  public List<Metadata> relatedTo(KubeObject pod) {
    return callOr(List.of(), "relate objects to a pod", () -> List.copyOf(relation.relatedTo(pod)));
  }

  @Override
  public List<Input> inputs() {
    return inputs;
  }

  private <R> R callOr(R otherwise, String doing, Callable<R> code) {
    try {
      return guard.call(doing, code);
    } catch (PlimsollException e) {
      guard.warn("the metadata feed may lack some objects", e);
      return otherwise;
    }
  }

  private final class GuardedInput implements Input {
    private final Input input;
    private final Lister lister;

    GuardedInput(Input input) {
      this.input = input;
      lister = requireNonNull(input.lister(), "an input has no lister");
    }

    @Override
    public Lister lister() {
      return lister;
    }

    @Override
    public Collection<KubeObject> podsOf(KubeObject object) {
      return callOr(List.of(), "find an object's pods", () -> List.copyOf(input.podsOf(object)));
    }

    @Override
    public boolean matters(KubeObject before, KubeObject after) {
      return callOr(true, "weigh a change", () -> input.matters(before, after));
    }
  }
}
