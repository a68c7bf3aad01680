package dev.plimsoll.spi.storage;

import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.Map;

/** A store's figures at one instant. Core implements it; methods may be added. */
public interface StorageSummary {
  /** Returns whether these figures were current. */
  SourceStatus status();

  /** Returns the newest revision that they include. */
  long revision();

  /** Returns the sum over every key in the store, whatever the filter. */
  Usage totals();

  /** Returns the sum for each pair of resource and namespace. */
  Map<KeyPlace, Usage> byPlace();

  /** Returns the sum for each resource. */
  Map<String, Usage> byResource();

  /** Returns the sum for each namespace; what is in none is under the empty name. */
  Map<String, Usage> byNamespace();

  /** Returns what the source knows of members, alarms and the quota. */
  StoreFacts facts();

  /** Returns what an operator should do, in the order to do it. */
  List<Advice> advice();

  /** Returns whether a Kubernetes API server keeps its objects in this store. */
  boolean isKubernetes();
}
