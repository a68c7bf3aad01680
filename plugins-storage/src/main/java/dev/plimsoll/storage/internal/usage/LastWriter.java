package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;

/** Says which field manager last wrote an object, leaving aside its status. */
public final class LastWriter {
  public static final Projection FIELDS =
      Projection.of(
          "metadata.managedFields.manager",
          "metadata.managedFields.time",
          "metadata.managedFields.subresource");

  private LastWriter() {}

  /**
   * Times are in UTC and of one length, so they sort as text. Of equal ones, the later entry wins.
   */
  public static String of(Value object) {
    String writer = "";
    String latest = "";
    for (Value entry : object.at("metadata.managedFields").elements()) {
      String time = entry.get("time").text();
      if (!entry.get("subresource").text().equals("status") && time.compareTo(latest) >= 0) {
        writer = entry.get("manager").text();
        latest = time;
      }
    }
    return writer;
  }
}
