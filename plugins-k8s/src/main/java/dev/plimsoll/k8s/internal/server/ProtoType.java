package dev.plimsoll.k8s.internal.server;

import com.google.protobuf.CodedInputStream;
import dev.plimsoll.spi.lister.Projection;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one protobuf value as the server's JSON would have it. */
interface ProtoType {
  /** Returns null where the JSON would leave the field out. */
  @Nullable Object read(CodedInputStream in, Projection wanted) throws IOException;

  /** Returns the parts of it that can be read. */
  default Projection known() {
    return Projection.ALL;
  }
}
