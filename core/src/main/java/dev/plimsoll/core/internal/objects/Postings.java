package dev.plimsoll.core.internal.objects;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * The ids that are under each key of one index. Not thread-safe.
 *
 * <p>A key's ids are one array: how many there are, and then the ids in order. That is four bytes
 * an id, and a list's ids only ever go at the end. A later one shifts those after it, which among
 * 150,000 takes microseconds.
 */
final class Postings {
  private static final int[] NONE = {0};

  private final Map<Object, int[]> byKey = new HashMap<>();

  int count(Object key) {
    return byKey.getOrDefault(key, NONE)[0];
  }

  void forEach(Object key, IntConsumer action) {
    int[] ids = byKey.getOrDefault(key, NONE);
    for (int i = 1; i <= ids[0]; i++) {
      action.accept(ids[i]);
    }
  }

  void add(Object key, int id) {
    int[] ids = byKey.getOrDefault(key, NONE);
    int end = 1 + ids[0];
    int at = -1 - Arrays.binarySearch(ids, 1, end, id);
    if (at < 0) {
      return;
    }
    if (end == ids.length) {
      // Arrays take multiples of eight bytes, so an odd length would waste a place.
      ids = Arrays.copyOf(ids, (end + end / 8 + 2) & ~1);
      byKey.put(key, ids);
    }
    System.arraycopy(ids, at, ids, at + 1, end - at);
    ids[at] = id;
    ids[0]++;
  }

  void remove(Object key, int id) {
    int[] ids = byKey.getOrDefault(key, NONE);
    int end = 1 + ids[0];
    int at = Arrays.binarySearch(ids, 1, end, id);
    if (at < 0) {
      return;
    }
    System.arraycopy(ids, at + 1, ids, at, end - at - 1);
    if (--ids[0] == 0) {
      byKey.remove(key);
    } else if (end < ids.length / 4) {
      byKey.put(key, Arrays.copyOf(ids, ids.length / 2));
    }
  }
}
