package dev.plimsoll.formats.codec;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one protobuf value as the API server's JSON has it. */
interface ValueReader {
  /** Returns null where JSON has null, as it has for a time that is not set. */
  @Nullable Object read(CodedInputStream in) throws IOException;
}
