package dev.plimsoll.api.k8s;

import java.util.OptionalInt;

/** What the factories of {@link Replicas} return. */
record PlainReplicas(int replicas, int statusReplicas, String selector, OptionalInt readyReplicas)
    implements Replicas {}
