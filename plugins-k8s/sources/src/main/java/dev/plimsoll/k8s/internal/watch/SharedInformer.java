package dev.plimsoll.k8s.internal.watch;

import dev.plimsoll.spi.lister.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * A host's informer, which stays the host's to start and stop.
 *
 * @param kind with the version that the informer lists
 */
public record SharedInformer(
    ResourceKind kind,
    SharedIndexInformer<? extends HasMetadata> informer,
    KubernetesSerialization serialization) {}
