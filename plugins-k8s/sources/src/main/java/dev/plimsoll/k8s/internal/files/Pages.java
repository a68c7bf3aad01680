package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.spi.lister.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells whether a List that the API server cut into pages is all there. */
final class Pages {
  /** The pages of one listing have the same kind and resource version. */
  private record Key(String kind, String resourceVersion) {}

  private static final class Listing {
    @Nullable Origin unfinished;
    boolean hasLastPage;
    long items;
    long promised;
  }

  private final Map<Key, Listing> listings = new LinkedHashMap<>();

  void add(Map<String, @Nullable Object> list, int items, Origin origin) {
    Map<String, @Nullable Object> metadata = Defaults.members(list.get("metadata"));
    String version = Objects.toString(metadata.get("resourceVersion"), "");
    Listing listing =
        listings.computeIfAbsent(
            new Key(String.valueOf(list.get("kind")), version), key -> new Listing());
    listing.items += items;
    if (metadata.get("continue") instanceof String token && !token.isEmpty()) {
      listing.unfinished = origin;
      if (metadata.get("remainingItemCount") instanceof Number remaining) {
        listing.promised = Math.max(listing.promised, items + remaining.longValue());
      }
    } else {
      listing.hasLastPage |= !version.isEmpty();
    }
  }

  List<String> gaps() {
    List<String> gaps = new ArrayList<>();
    for (Listing listing : listings.values()) {
      long missing = listing.promised - listing.items;
      if (listing.unfinished != null && (missing > 0 || !listing.hasLastPage)) {
        gaps.add(
            listing.unfinished
                + " is one page of a longer list, of which the files lack "
                + (missing > 0 ? missing + " of " + listing.promised + " objects" : "the rest"));
      }
    }
    return gaps;
  }
}
