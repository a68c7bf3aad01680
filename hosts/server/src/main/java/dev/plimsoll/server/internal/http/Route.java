package dev.plimsoll.server.internal.http;

import org.eclipse.jetty.server.Request;

/** Answers GET requests. It may wait for a source, but never waits for a client. */
@FunctionalInterface
public interface Route {
  Reply answer(Request request);
}
