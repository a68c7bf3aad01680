package dev.plimsoll.formats.codec;

/** Whom objects are decoded for, which settles two things that a projection cannot say. */
public enum Audience {
  /**
   * Leaves out {@code metadata.managedFields}, which is half of a typical object. A protobuf field
   * that is not known throws {@link UnknownFieldException}, since a lister can ask again for JSON.
   */
  LISTER,

  /**
   * Keeps {@code metadata.managedFields} if it is asked for. A protobuf field that is not known is
   * kept under its number, as in {@code #42}, since a stored value is to be had in no other form.
   */
  STORAGE;

  /** Returns whether to skip a member of an object that is this many levels below the top. */
  public boolean skips(String name, int depth) {
    return this == LISTER && depth <= 1 && name.equals("managedFields");
  }
}
