package dev.plimsoll.spi.lister;

import dev.plimsoll.spi.PlimsollException;

/**
 * Takes the objects of one type, from one thread at a time and in the order they changed. An object
 * is its JSON, with at least {@code metadata.name}; core copies what is declared and drops the
 * rest. Core implements it and the interfaces within it; methods may be added.
 */
public interface ListerSink {
  /** Starts a full list, which readers do not see until it is committed. */
  Relist relist();

  /** Reports that an object was created or changed. */
  void put(Value object);

  /** Reports that an object is gone. */
  void delete(String namespace, String name);

  /**
   * Says that the picture is current again without a new list, because every change that was missed
   * has now been reported. It means nothing before the first commit.
   */
  default void caughtUp() {}

  /** Says that the picture lags the cluster, until the next {@link #caughtUp} or commit. */
  void behind(String why);

  /** Says that the type cannot be read. If there is no picture yet, readers get this. */
  void failed(PlimsollException cause);

  /** A full list. To give up, drop the reference. */
  interface Relist {
    /** Adds an object, in place of an earlier one of its name. */
    void add(Value object);

    /** Adds an object that was read from a file. */
    void add(Value object, Origin origin);

    /** Makes this the picture, whole and current. Listeners hear of the differences. */
    void commit();
  }
}
