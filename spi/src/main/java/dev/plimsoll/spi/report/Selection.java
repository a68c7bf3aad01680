package dev.plimsoll.spi.report;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;

/**
 * Finds what a user means, as kubectl would, within {@link Option#NAMESPACE} and {@link
 * Option#SELECTOR}. Where there is no such thing, or more than one, a method throws {@link
 * PlimsollException}. Core implements it; methods may be added.
 */
public interface Selection {
  /**
   * Returns the kind for a plural, a singular, a short name or a kind, perhaps followed by a group,
   * or by a version and a group. The result has a version only if the text has.
   */
  ResourceKind kind(String text);

  /** Returns the selected objects of a kind, with these fields. */
  List<KubeObject> all(ResourceKind kind, Projection fields);

  /** Returns the selected objects of a kind, with only their names, labels and owners. */
  default List<KubeObject> all(ResourceKind kind) {
    return all(kind, Projection.NONE);
  }

  /** Returns the one object that {@code TYPE/NAME} names. */
  KubeObject named(String typeAndName);

  /** Returns the one object of a kind that has a name. */
  KubeObject named(ResourceKind kind, String name);
}
