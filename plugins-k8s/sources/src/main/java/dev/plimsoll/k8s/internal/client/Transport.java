package dev.plimsoll.k8s.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** One way to send a GET to the API server. Thread-safe. */
interface Transport extends AutoCloseable {

  /**
   * What to get.
   *
   * @param path from the server's root, with its query
   * @param timeout how long the server may take to start answering
   * @param silence how long the body may be silent
   */
  record Request(String path, Map<String, String> headers, Duration timeout, Duration silence) {}

  /** A response whose body is still arriving. Closing the body does nothing. */
  record Response(int status, Function<String, Optional<String>> header, InputStream body) {}

  /** Takes a response as it arrives. */
  interface Handler<T> {
    T handle(Response response) throws IOException;
  }

  /** A request that has been sent. Closing it abandons what is left of the response. */
  interface Exchange extends AutoCloseable {
    /** Returns the URL of the server that was asked. */
    String server();

    /** Runs the handler on this thread, once. An interrupt ends the wait. */
    <T> T receive(Handler<T> handler) throws IOException;

    @Override
    void close();
  }

  /** Returns which cluster it sends to, without logging in. */
  ClusterRef cluster();

  /** Returns the namespace of the context or of the pod, if it has one. */
  Optional<String> namespace();

  /** Sends a request, and does not wait for the response. */
  Exchange send(Request request);

  /** Releases its threads and connections. */
  @Override
  void close();

  /** Waits for a response that another thread is fetching, and fails as that thread did. */
  static <T> T await(Future<T> response, Duration timeout) throws IOException {
    try {
      return response.get(timeout.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw new SocketTimeoutException();
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }
}
