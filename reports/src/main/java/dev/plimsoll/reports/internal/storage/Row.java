package dev.plimsoll.reports.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.core.WriteMeter.Writes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Text;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One line of a report.
 *
 * @param name the resource, the namespace or the key; empty for what is in no namespace
 * @param place the one place that all of it is in, for a key
 * @param keyBase64 the key's bytes, if its name is not an exact spelling of them
 * @param listable whether one LIST request would return it
 */
public record Row(
    String name,
    Optional<KeyPlace> place,
    Optional<String> keyBase64,
    Usage usage,
    boolean listable,
    Writes writes) {
  // kube-apiserver's list work estimator: a seat for each 100 kB, and its guess at an unknown size.
  private static final long BYTES_PER_SEAT = 100_000;
  private static final long UNKNOWN_OBJECT_BYTES = 1_500_000;
  private static final long MOST_SEATS = 100;

  static Row ofKey(byte[] key, KeyPlace place, Usage usage, Writes writes) {
    String name = Text.of(key);
    Optional<String> base64 =
        Arrays.equals(name.getBytes(UTF_8), key)
            ? Optional.empty()
            : Optional.of(Base64.getEncoder().encodeToString(key));
    return new Row(name, Optional.of(place), base64, usage, false, writes);
  }

  /** Returns what tells it from every other row. */
  List<String> identity() {
    return List.of(name, keyBase64.orElse(""));
  }

  String label() {
    return name.isEmpty() ? "(no namespace)" : name;
  }

  OptionalLong averageBytes() {
    return usage.objects() == usage.unsizedObjects()
        ? OptionalLong.empty()
        : OptionalLong.of(usage.averageBytes());
  }

  /** Returns the seats that API Priority and Fairness charges to list all of it from etcd. */
  OptionalLong listSeats() {
    long bytes = usage.objects() * averageBytes().orElse(UNKNOWN_OBJECT_BYTES);
    return listable
        ? OptionalLong.of(
            Math.max(1, Math.min(MOST_SEATS, (bytes + BYTES_PER_SEAT - 1) / BYTES_PER_SEAT)))
        : OptionalLong.empty();
  }

  /** Returns the fields that say which row it is. */
  Fields identify(Grouping by) {
    Fields fields = new Fields().put(by.field(), name.isEmpty() ? null : name);
    keyBase64.ifPresent(base64 -> fields.put("keyBase64", base64));
    place.ifPresent(
        in ->
            fields
                .put("resource", in.resource())
                .put("namespace", in.namespace().isEmpty() ? null : in.namespace()));
    return fields;
  }
}
