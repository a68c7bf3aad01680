package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.Collection;

/** An index that sees only what one lister declared. Equal ones are built once. */
record DeclaredIndex<K>(Index<K> index, Projection fields) implements Index<K> {
  /** What the SPI's own indexes read is known, so all listers share one of each. */
  static <K> Index<K> of(Index<K> index, Projection fields) {
    if (index.equals(Index.NODE)) {
      // This throws, in the usual words, unless the field was declared.
      Value.of(null, fields).at("spec.nodeName");
      return index;
    }
    return index.equals(Index.OWNER_UID) ? index : new DeclaredIndex<>(index, fields);
  }

  @Override
  public Collection<K> keys(KubeObject object) {
    return index.keys(((StoredObject) object).showing(fields));
  }
}
