package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;

/** What comes between one caller and the cluster's listers. Any thread may use it. */
public interface Scope {
  /**
   * What a lister was asked for. Listers that have equal needs show the same.
   *
   * @param only the namespace and the name, if it lists only one name
   */
  record Need(Listers from, ResourceKind kind, List<String> only, Projection fields) {}

  /** Returns what the caller reads in place of a lister. */
  Lister over(Need need, Lister lister);

  /** Returns whether the caller is to see no forecast. */
  boolean hidesForecasts();
}
