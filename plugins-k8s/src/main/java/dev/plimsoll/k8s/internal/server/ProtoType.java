package dev.plimsoll.k8s.internal.server;

import com.google.protobuf.CodedInputStream;
import dev.plimsoll.spi.lister.Projection;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one protobuf value as the server's JSON would have it. */
interface ProtoType {
  /** Returns null where the JSON would leave the field out. */
  @Nullable Object read(CodedInputStream in) throws IOException;

  /** Returns the type that reads only these parts, and skips the rest. */
  default ProtoType narrowedTo(Projection wanted) {
    return this;
  }

  /** Returns the dotted paths of the parts that can be read; none if all of it can. */
  default Stream<String> paths() {
    return Stream.empty();
  }
}
