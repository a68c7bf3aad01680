package dev.plimsoll.server.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.DaemonThreads;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/*
 * Has a route answer each request. A worker makes the reply, and may wait for a source; Jetty sends
 * it as the client reads, with no thread. A request that gets no worker or no memory gets 503.
 *
 * The newest request goes first and the oldest is turned away, so a burst from one client does not
 * delay the next. The price is that under overload the order of arrival counts for nothing.
 */
final class Dispatcher extends Handler.Abstract.NonBlocking {
  private static final Logger LOG = System.getLogger(Dispatcher.class.getName());
  private static final int LONGEST_URI = 4096;

  private final Route route;
  private final Outbox outbox;
  private final BlockingDeque<Exchange> waiting;
  private final ThreadPoolExecutor workers;

  Dispatcher(Route route, Limits limits) {
    this.route = route;
    outbox = new Outbox(limits);
    waiting = new LinkedBlockingDeque<>(limits.queued());
    workers =
        new ThreadPoolExecutor(
            limits.threads(),
            limits.threads(),
            10,
            SECONDS,
            new LinkedBlockingQueue<>(limits.queued()),
            DaemonThreads.named("http"),
            new ThreadPoolExecutor.DiscardPolicy());
    workers.allowCoreThreadTimeOut(true);
  }

  private record Exchange(Request request, Response response, Callback done) {}

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    Exchange exchange = new Exchange(request, response, done);
    request.addIdleTimeoutListener(
        timeout -> {
          if (waiting.remove(exchange)) {
            turnAway(exchange);
          }
          return false;
        });
    while (!waiting.offerFirst(exchange)) {
      Optional.ofNullable(waiting.pollLast()).ifPresent(this::turnAway);
    }
    // A turn serves whichever is newest. One is discarded only when there are enough for all.
    workers.execute(
        () ->
            Optional.ofNullable(waiting.pollFirst()).ifPresent(next -> send(next, this::dispatch)));
    return true;
  }

  private void turnAway(Exchange exchange) {
    send(exchange, any -> Reply.overloaded("too many requests are waiting"));
  }

  /** Answers what Jetty refused. Its own page would quote the request. */
  boolean refuse(Request request, Response response, Callback done) {
    int status = response.getStatus();
    send(
        new Exchange(request, response, done),
        any -> Reply.text(status, HttpStatus.getMessage(status)));
    return true;
  }

  private Reply dispatch(Request request) {
    if (!request.getMethod().matches("GET|HEAD")) {
      return Reply.text(405, "everything here is read-only").with("Allow", "GET, HEAD");
    }
    return request.getHttpURI().getPathQuery().length() > LONGEST_URI
        ? Reply.text(414, "the URI is over " + LONGEST_URI + " characters")
        : route.answer(request);
  }

  private void send(Exchange exchange, Route by) {
    EndPoint client = exchange.request.getConnectionMetaData().getConnection().getEndPoint();
    Reply reply;
    Outbox.Parcel body;
    try {
      reply = by.answer(exchange.request);
      body = outbox.pack(reply.body(), () -> client.close(new IOException("it stopped reading")));
    } catch (Outbox.Full e) {
      send(exchange, any -> Reply.overloaded("too many large answers are unread"));
      return;
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      LOG.log(Level.WARNING, "could not answer a request", e);
      send(exchange, any -> Reply.failure(500, Reason.PLUGIN_FAILED, "the server's log says why"));
      return;
    } catch (Error e) {
      exchange.done.failed(e);
      throw e;
    }
    Response response = exchange.response;
    response.setStatus(reply.status());
    reply.headers().forEach(response.getHeaders()::put);
    response.getHeaders().put(HttpHeader.CONTENT_LENGTH, body.length());
    Content.copy(
        Content.Source.from(body.open()), response, Callback.from(body::release, exchange.done));
  }

  @Override
  protected void doStop() {
    workers.shutdownNow();
  }
}
