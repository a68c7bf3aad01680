package dev.plimsoll.k8s.internal.client;

import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** One way to send a GET to the API server, with one set of credentials. Thread-safe. */
interface Transport extends AutoCloseable {
  /**
   * What to get.
   *
   * @param path from the server's root, with its query
   * @param timeout how long the server may take to start answering
   * @param silence how long the body may be silent
   */
  record Request(String path, String accept, Duration timeout, Duration silence) {}

  /** Takes a response as it arrives. Closing the body does nothing. */
  interface Handler<T> {
    T handle(int status, InputStream body) throws IOException;
  }

  /** Returns the server's address and the user's namespace. */
  Config config();

  /** A request that has been sent. Closing it abandons what is left of the response. */
  interface Exchange extends AutoCloseable {
    /** Runs the handler on this thread, once. An interrupt ends the wait. */
    <T> T receive(Handler<T> handler) throws IOException;

    @Override
    void close();
  }

  /** Sends a request, and does not wait for the response. */
  Exchange send(Request request) throws IOException;

  /** Releases what it holds. Requests that are under way release theirs as they end. */
  @Override
  void close();
}
