package dev.plimsoll.core.internal.feed;

import dev.plimsoll.spi.lister.KubeObject;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one pod relates to. It equals another of its name.
 *
 * @param itself the pod as an object of the feed, if it is one
 * @param others the one instance that its replicas have too
 */
record RelatedPod(KubeObject state, @Nullable RelatedObject itself, Others others) {
  /** Compares its objects by identity, since one that was dropped equals its successor. */
  static final class Others {
    static final Others NONE = new Others(List.of());

    private final RelatedObject[] objects;

    Others(List<RelatedObject> objects) {
      this.objects = objects.toArray(RelatedObject[]::new);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Others that
          && Arrays.equals(objects, that.objects, (one, two) -> one == two ? 0 : 1);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(objects);
    }
  }

  /** Returns one to find another by. */
  static RelatedPod named(KubeObject pod) {
    return new RelatedPod(pod, null, Others.NONE);
  }

  Stream<RelatedObject> objects() {
    return Stream.concat(Stream.of(others.objects), Stream.ofNullable(itself));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RelatedPod that
        && state.namespace().equals(that.state.namespace())
        && state.name().equals(that.state.name());
  }

  @Override
  public int hashCode() {
    return 31 * state.namespace().hashCode() + state.name().hashCode();
  }
}
