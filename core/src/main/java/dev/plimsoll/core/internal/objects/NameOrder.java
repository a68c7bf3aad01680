package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.lister.KubeObject;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Sorts objects by namespace and then by name. A stored object decodes its name at each read, so
 * each name is read once, and those of one namespace are held at a time.
 */
final class NameOrder {
  private static final Comparator<KubeObject> BY_NAMESPACE = comparing(KubeObject::namespace);
  private static final Comparator<Named> BY_NAME = comparing(Named::name);

  private record Named(String name, KubeObject object) {}

  private NameOrder() {}

  /** Reorders the array too. */
  static List<KubeObject> sorted(KubeObject[] objects) {
    Arrays.sort(objects, BY_NAMESPACE);
    int start = 0;
    for (int end = 1; end <= objects.length; end++) {
      if (end == objects.length || !objects[end].namespace().equals(objects[start].namespace())) {
        sortByName(objects, start, end);
        start = end;
      }
    }
    return List.of(objects);
  }

  private static void sortByName(KubeObject[] objects, int start, int end) {
    if (end - start > 1) {
      Named[] named = new Named[end - start];
      Arrays.setAll(named, i -> new Named(objects[start + i].name(), objects[start + i]));
      Arrays.sort(named, BY_NAME);
      for (int i = 0; i < named.length; i++) {
        objects[start + i] = named[i].object;
      }
    }
  }
}
