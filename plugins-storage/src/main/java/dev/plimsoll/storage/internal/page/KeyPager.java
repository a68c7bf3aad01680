package dev.plimsoll.storage.internal.page;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.toolkit.paging.Page;
import dev.plimsoll.toolkit.paging.Paging;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Picks one page out of any number of keys, in one pass and with memory for that page alone. So a
 * position is not a count of rows, but the key that the page follows or comes before.
 */
final class KeyPager {
  private static final String LAST = "last";
  private static final Pattern POSITION =
      Pattern.compile("(after|before)\\.(\\d{1,18})\\.([\\w-]*)");
  private static final Comparator<Rank> LARGEST_FIRST =
      (a, b) ->
          a.figure == b.figure
              ? Arrays.compareUnsigned(a.key, b.key)
              : Long.compare(b.figure, a.figure);

  @SuppressWarnings("ArrayRecordComponent") // It is never compared as a record, nor changed.
  private record Rank(long figure, byte[] key) {
    String as(String side) {
      return side
          + "."
          + figure
          + "."
          + Base64.getUrlEncoder().withoutPadding().encodeToString(key);
    }
  }

  private record Held(Rank rank, StoredKey stored) {}

  private final int limit;
  private final boolean backwards;
  private final @Nullable Rank bound;

  /** The order in which keys are taken: away from the bound. */
  private final Comparator<Rank> outwards;

  private final PriorityQueue<Held> farthestFirst;
  private long total;
  private long weight;
  private long passed;
  private long passedWeight;

  private KeyPager(Paging paging, String position) {
    limit = paging.limit();
    backwards = position.equals(LAST) || position.startsWith("before");
    bound = position.isEmpty() || position.equals(LAST) ? null : rankIn(position);
    outwards =
        backwards == paging.arguments().get(Paging.REVERSE)
            ? LARGEST_FIRST
            : LARGEST_FIRST.reversed();
    farthestFirst = new PriorityQueue<>(comparing(Held::rank, outwards.reversed()));
  }

  /**
   * Returns the page of those keys that are wanted, the largest figure first and then by key.
   *
   * @param scan passes every key to a visitor
   */
  static Page page(
      Consumer<Consumer<StoredKey>> scan,
      Predicate<byte[]> wanted,
      ToLongFunction<StoredKey> figure,
      Paging paging) {
    Function<String, KeyPager> pick =
        position -> {
          KeyPager pager = new KeyPager(paging, position);
          scan.accept(
              stored -> {
                byte[] key = stored.key();
                if (wanted.test(key)) {
                  pager.offer(new Rank(figure.applyAsLong(stored), key), stored);
                }
              });
          return pager;
        };
    KeyPager pager = pick.apply(paging.arguments().find(Paging.AT).orElse(""));
    boolean pastTheEnd = pager.passed == pager.total && pager.total > 0;
    return (pastTheEnd ? pick.apply(pager.backwards ? "" : LAST) : pager).toPage();
  }

  private static Rank rankIn(String position) {
    Matcher parts = POSITION.matcher(position);
    if (!parts.matches() || parts.group(3).length() % 4 == 1) {
      throw Page.badPosition();
    }
    return new Rank(Long.parseLong(parts.group(2)), Base64.getUrlDecoder().decode(parts.group(3)));
  }

  private void offer(Rank rank, StoredKey stored) {
    long bytes = stored.usage().totalBytes();
    total++;
    weight += bytes;
    if (bound != null && outwards.compare(rank, bound) <= 0) {
      passed++;
      passedWeight += bytes;
    } else if (farthestFirst.size() < limit) {
      farthestFirst.add(new Held(rank, stored));
    } else if (limit > 0 && outwards.compare(rank, farthestFirst.element().rank) < 0) {
      farthestFirst.remove();
      farthestFirst.add(new Held(rank, stored));
    }
  }

  private Page toPage() {
    List<Held> held =
        farthestFirst.stream()
            .sorted(comparing(Held::rank, backwards ? outwards.reversed() : outwards))
            .toList();
    long heldWeight = held.stream().mapToLong(one -> one.stored.usage().totalBytes()).sum();
    long offset = backwards ? total - passed - held.size() : passed;
    return new Page(
        held.stream().map(one -> KeyList.toJson(one.stored)).toList(),
        offset,
        total,
        offset <= limit || held.isEmpty() ? "" : held.get(0).rank.as("before"),
        held.isEmpty() ? "" : held.get(held.size() - 1).rank.as("after"),
        LAST,
        weight,
        backwards ? passedWeight : weight - passedWeight - heldWeight);
  }
}
