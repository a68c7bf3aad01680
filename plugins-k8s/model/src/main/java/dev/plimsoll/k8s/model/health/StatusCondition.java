package dev.plimsoll.k8s.model.health;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** One of the conditions in an object's status, which may be absent. */
public record StatusCondition(Value json) {
  public static final Projection FIELDS =
      Projection.of(
          "status.conditions.type",
          "status.conditions.status",
          "status.conditions.reason",
          "status.conditions.message",
          "status.conditions.lastTransitionTime");

  public static StatusCondition of(KubeObject object, String type) {
    for (Value condition : object.field("status.conditions").elements()) {
      if (condition.get("type").text().equals(type)) {
        return new StatusCondition(condition);
      }
    }
    return new StatusCondition(Value.of(null));
  }

  public boolean isTrue() {
    return is("True");
  }

  public boolean isFalse() {
    return is("False");
  }

  private boolean is(String status) {
    return json.get("status").scalar().orElse("").equalsIgnoreCase(status);
  }

  public String reason() {
    return json.get("reason").text();
  }

  /** Returns its message without the full stop, to go within a sentence. */
  public String message() {
    return json.get("message").text().strip().replaceFirst("\\.$", "");
  }

  public Optional<Instant> since() {
    return time(json.get("lastTransitionTime"));
  }

  /** Reads a timestamp. */
  public static Optional<Instant> time(Value field) {
    try {
      return field.scalar().map(text -> OffsetDateTime.parse(text).toInstant());
    } catch (DateTimeParseException e) {
      throw field.malformed("is not a time");
    }
  }
}
