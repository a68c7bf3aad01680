package dev.plimsoll.etcd.internal.live;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;

/** Reads the responses of a gRPC method in place of its generated code, which copies all values. */
record ResponseReader<A>(Parser<A> parser) implements MethodDescriptor.Marshaller<A> {
  interface Parser<A> {
    A read(InputStream message) throws IOException;
  }

  static <Q, A> MethodDescriptor<Q, A> of(MethodDescriptor<Q, ?> method, Parser<A> parser) {
    return method.toBuilder(method.getRequestMarshaller(), new ResponseReader<>(parser)).build();
  }

  @Override
  public InputStream stream(A response) {
    throw new UnsupportedOperationException("only etcd responds");
  }

  @Override
  public A parse(InputStream message) {
    try {
      return parser.read(message);
    } catch (IOException e) {
      throw Status.INTERNAL
          .withDescription("a response is malformed")
          .withCause(e)
          .asRuntimeException();
    }
  }
}
