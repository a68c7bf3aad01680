package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.StorageActivity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A store's size since sampling began, in constant memory. Whenever it is full, it drops every
 * other point and takes half as many from then on. Its last point is the latest. Not thread-safe.
 */
final class Trend {
  static final int MOST_POINTS = 128;

  private record Point(Instant time, long bytes) implements StorageActivity.Size {}

  private List<Point> points = new ArrayList<>();
  private long samples;
  private long stride = 1;

  void add(Instant time, long bytes) {
    boolean lastStays = samples == 0 || (samples - 1) % stride == 0;
    if (!lastStays) {
      points.remove(points.size() - 1);
    } else if (points.size() == MOST_POINTS) {
      points =
          new ArrayList<>(
              IntStream.range(0, MOST_POINTS / 2).mapToObj(i -> points.get(2 * i)).toList());
      stride *= 2;
    }
    points.add(new Point(time, bytes));
    samples++;
  }

  List<StorageActivity.Size> points() {
    return List.copyOf(points);
  }
}
