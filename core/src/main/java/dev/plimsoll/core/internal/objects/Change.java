package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What was under one name, and what is now. Null stands for no object. */
record Change(@Nullable KubeObject before, @Nullable KubeObject after) {
  List<String> name() {
    KubeObject object = after != null ? after : requireNonNull(before);
    return List.of(object.namespace(), object.name());
  }

  /** Gives each call that tells a listener of it: none, one, or two if the UID is new. */
  void forEachCall(Consumer<Consumer<Lister.Listener>> action) {
    KubeObject old = before;
    KubeObject current = after;
    if (old != null && current != null && old.ref().uid().equals(current.ref().uid())) {
      if (!old.equals(current)) {
        action.accept(listener -> listener.updated(old, current));
      }
      return;
    }
    if (old != null) {
      action.accept(listener -> listener.deleted(old));
    }
    if (current != null) {
      action.accept(listener -> listener.created(current));
    }
  }
}
