package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.Owner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What objects that are alike have in common. Each is stored as a {@link Delta} from it. Immutable.
 *
 * <p>Its scalars are the name, the UID and the line in a file, then the labels', and then the
 * fields'.
 */
final class Template {
  static final int NAME = 0;
  static final int UID = 1;
  static final int LINE = 2;
  static final int FIRST_LABEL = 3;

  /**
   * What objects must have in common to share a template. Replicas do, since they have one owner.
   *
   * @param file where they were written, if they came from a file
   * @param problem what is wrong with their labels or owners
   */
  record Header(
      StoredObject.Provenance provenance,
      String apiVersion,
      String namespace,
      List<Owner> owners,
      Shape labels,
      Shape fields,
      @Nullable String file,
      @Nullable String problem) {
    int firstField() {
      return FIRST_LABEL + labels.scalars;
    }

    int scalars() {
      return firstField() + fields.scalars;
    }
  }

  final Header header;
  final Object[] scalars;

  /** Takes the array as its own. */
  Template(Header header, Object[] scalars) {
    this.header = header;
    this.scalars = scalars;
  }
}
