package com.example.sizer;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Follows which VPA controls each pod. */
final class AutoscalerNotes implements ResourceEventHandler<Pod> {
  private final Map<ObjectRef, Subscription> watches = new ConcurrentHashMap<>();
  private final Plimsoll plimsoll;
  private final BiConsumer<ObjectRef, Optional<String>> write;

  /** Takes what records a pod's VPA, or that it has none. */
  AutoscalerNotes(Plimsoll plimsoll, BiConsumer<ObjectRef, Optional<String>> write) {
    this.plimsoll = plimsoll;
    this.write = write;
  }

  @Override
  public void onAdd(Pod added) {
    watches.computeIfAbsent(
        refOf(added), pod -> plimsoll.watch(new AutoscalerOf(pod), vpa -> note(pod, vpa)));
  }

  private void note(ObjectRef pod, Resolution<ObjectRef> vpa) {
    // "Could not look" is not "has no VPA", so the note stays as it is.
    boolean unknown =
        vpa.reasons().stream()
            .anyMatch(reason -> reason.isFailure() || reason.code().equals(Reason.NOT_FOUND));
    if (vpa.answer().isPresent() || !unknown) {
      write.accept(pod, vpa.answer().map(ObjectRef::name));
    }
  }

  /** The watch hears of updates itself, but a new pod under an old name needs a new note. */
  @Override
  public void onUpdate(Pod before, Pod after) {
    if (!before.getMetadata().getUid().equals(after.getMetadata().getUid())) {
      onDelete(before, false);
      onAdd(after);
    }
  }

  @Override
  public void onDelete(Pod deleted, boolean finalStateUnknown) {
    Optional.ofNullable(watches.remove(refOf(deleted))).ifPresent(Subscription::close);
  }

  private static ObjectRef refOf(Pod pod) {
    return ObjectRef.of(Kinds.POD, pod.getMetadata().getNamespace(), pod.getMetadata().getName());
  }
}
