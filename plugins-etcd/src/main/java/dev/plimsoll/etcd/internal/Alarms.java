package dev.plimsoll.etcd.internal;

/** The names of etcd's alarms. jetcd's own enum lacks {@code CORRUPT}. */
public final class Alarms {
  public static final String NOSPACE = "NOSPACE";
  public static final String CORRUPT = "CORRUPT";

  private Alarms() {}

  /** Returns the name of a value of etcd's {@code AlarmType}. */
  public static String nameOf(int type) {
    return switch (type) {
      case 1 -> NOSPACE;
      case 2 -> CORRUPT;
      default -> "UNKNOWN";
    };
  }
}
