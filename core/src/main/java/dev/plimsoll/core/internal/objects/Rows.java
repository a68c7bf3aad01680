package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One type's objects under dense ids, found by namespace and name. An object has no entry of its
 * own: it is a place in two arrays, and a slot in an open-addressed index. Not thread-safe.
 */
final class Rows {
  static final int ABSENT = -1;

  private static final int LEAST = 8;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Whoever names objects could make {@link String#hashCode} collide, but cannot know this. */
  private final long seed = ThreadLocalRandom.current().nextLong();

  private @Nullable Template[] templates = new Template[LEAST];
  private byte[][] deltas = new byte[LEAST][];

  /** A slot has a name's hash in its high half and one more than its id in the low; or is zero. */
  private long[] slots = new long[2 * LEAST];

  private final BitSet free = new BitSet();
  private int end;
  private int size;

  /** Returns one more than the highest id that was ever used. */
  int end() {
    return end;
  }

  /** Returns null if the id is free. */
  @Nullable StoredObject get(int id) {
    Template template = templates[id];
    return template == null ? null : new StoredObject(template, deltas[id]);
  }

  int idOf(String namespace, String name) {
    return idIn(slots[slotOf(hash(namespace, name), namespace, name)]);
  }

  /** Replaces an object with another of its name. */
  void set(int id, StoredObject object) {
    templates[id] = object.template;
    deltas[id] = object.delta;
  }

  /** Adds an object whose name is new, and returns its id. */
  int add(StoredObject object) {
    int id = size < end ? free.nextSetBit(0) : end++;
    free.clear(id);
    if (id == templates.length) {
      templates = Arrays.copyOf(templates, id + id / 2);
      deltas = Arrays.copyOf(deltas, templates.length);
    }
    if (++size > slots.length / 4 * 3) {
      long[] old = slots;
      slots = new long[2 * old.length];
      for (long slot : old) {
        if (slot != 0) {
          place(slot);
        }
      }
    }
    set(id, object);
    place((long) hash(object.namespace(), object.name()) << Integer.SIZE | (id + 1));
    return id;
  }

  /** Removes an object that is there. */
  void remove(String namespace, String name) {
    int hole = slotOf(hash(namespace, name), namespace, name);
    int id = idIn(slots[hole]);
    templates[id] = null;
    deltas[id] = Delta.NONE;
    free.set(id);
    size--;
    // Each later slot of the run moves into the hole, unless that lies before its home.
    int mask = slots.length - 1;
    for (int at = (hole + 1) & mask; slots[at] != 0; at = (at + 1) & mask) {
      if (((at - hashIn(slots[at])) & mask) >= ((at - hole) & mask)) {
        slots[hole] = slots[at];
        hole = at;
      }
    }
    slots[hole] = 0;
  }

  private void place(long slot) {
    int mask = slots.length - 1;
    int at = hashIn(slot) & mask;
    while (slots[at] != 0) {
      at = (at + 1) & mask;
    }
    slots[at] = slot;
  }

  /** Returns the name's slot, or else the empty one that ends its run. */
  private int slotOf(int hash, String namespace, String name) {
    int mask = slots.length - 1;
    int at = hash & mask;
    while (slots[at] != 0
        && !(hashIn(slots[at]) == hash && isNamed(idIn(slots[at]), namespace, name))) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private boolean isNamed(int id, String namespace, String name) {
    StoredObject object = requireNonNull(get(id));
    return object.namespace().equals(namespace) && object.name().equals(name);
  }

  private static int idIn(long slot) {
    return (int) slot - 1;
  }

  private static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private int hash(String namespace, String name) {
    return (int) (mix(mix(seed, namespace), name) >>> Integer.SIZE);
  }

  private static long mix(long start, String text) {
    long hash = start;
    for (int i = 0; i < text.length(); i++) {
      hash = Long.rotateLeft((hash ^ text.charAt(i)) * MULTIPLIER, 29);
    }
    return (hash ^ text.length()) * MULTIPLIER;
  }
}
