package dev.plimsoll.spi.report;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.spi.storage.StorageReader;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What one run of a report works with. When an answer comes with a reason that says that a resolver
 * could not look, the result is marked as incomplete. Thread-safe. Core implements it; methods may
 * be added.
 */
public interface ReportContext extends Resolvers {
  /** Returns the host's settings. */
  Settings settings();

  /** Returns the host's clock. */
  Clock clock();

  /** Returns the cluster that the result will name, at which its commands are to be aimed. */
  ClusterRef cluster();

  /**
   * Returns the cluster's objects.
   *
   * @throws PlimsollException if no lister source is configured
   */
  Listers listers();

  /** Returns the objects as the user's arguments narrow and name them. */
  Selection selection();

  /**
   * Returns what the key-value store holds.
   *
   * @throws PlimsollException if no storage source is configured
   */
  StorageReader storage();

  /**
   * Opens another store, such as a snapshot, for the length of a function.
   *
   * @param settings what to lay over the host's own settings to describe it
   */
  <T> T withStorage(Map<String, String> settings, Function<StorageReader, T> use);

  /**
   * Returns what answers for the cluster as it is, if files or another overlay lie over it. Asking
   * both shows what a change would bring.
   */
  Optional<Resolvers> beneathOverlays();

  /**
   * Shows the cluster with some objects in place, for the length of a function and to nobody else.
   * Each hides the object of its kind and name, and one that has {@code "$patch": "delete"} only
   * hides it. Nothing else is copied. They take the place of any {@linkplain
   * dev.plimsoll.spi.lister.ListerSource#isForecast forecast}.
   */
  <T> T given(List<Value> objects, Function<ReportContext, T> use);

  /** Returns the names of the plugins that have a resolver of a type of question. */
  List<String> pluginsAnswering(Class<? extends Question<?>> question);

  /** Says how far a long run has come, to a person who waits for it, if there is one. */
  void progress(String step);

  /** Marks the result as incomplete, for a reason that the host would not know of by itself. */
  void incomplete(Reason why);

  /**
   * Like {@link #resolve}, for an answer that the report cannot do without.
   *
   * @throws PlimsollException if there is no answer because a resolver could not look
   */
  default <A> Resolution<A> require(Question<A> question) {
    Resolution<A> resolution = resolve(question);
    if (resolution.answer().isEmpty()) {
      for (Reason reason : resolution.reasons()) {
        if (reason.isFailure()) {
          throw reason.toFailure();
        }
      }
    }
    return resolution;
  }
}
