package dev.plimsoll.server.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.internal.DaemonThreads;
import dev.plimsoll.spi.resolver.Reason;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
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
 */
final class Dispatcher extends Handler.Abstract.NonBlocking {
  private static final Logger LOG = System.getLogger(Dispatcher.class.getName());
  private static final int LONGEST_URI = 4096;

  private final Route route;
  private final Outbox outbox;
  private final ThreadPoolExecutor workers;

  Dispatcher(Route route, Limits limits) {
    this.route = route;
    outbox = new Outbox(limits);
    workers =
        new ThreadPoolExecutor(
            limits.threads(),
            limits.threads(),
            10,
            SECONDS,
            new LinkedBlockingQueue<>(limits.queued()),
            DaemonThreads.named("http"));
    workers.allowCoreThreadTimeOut(true);
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    Consumer<Route> answer = by -> send(by, request, response, done);
    Runnable work = () -> answer.accept(this::dispatch);
    Route busy = any -> Reply.overloaded("too many requests are waiting");
    request.addIdleTimeoutListener(
        timeout -> {
          if (workers.remove(work)) {
            answer.accept(busy);
          }
          return false;
        });
    try {
      workers.execute(work);
    } catch (RejectedExecutionException e) {
      answer.accept(busy);
    }
    return true;
  }

  /** Answers what Jetty refused. Its own page would quote the request. */
  boolean refuse(Request request, Response response, Callback done) {
    int status = response.getStatus();
    send(any -> Reply.text(status, HttpStatus.getMessage(status)), request, response, done);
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

  private void send(Route by, Request request, Response response, Callback done) {
    EndPoint client = request.getConnectionMetaData().getConnection().getEndPoint();
    Reply reply;
    Outbox.Parcel body;
    try {
      reply = by.answer(request);
      body = outbox.pack(reply.body(), () -> client.close(new IOException("it stopped reading")));
    } catch (Outbox.Full e) {
      send(any -> Reply.overloaded("too many large answers are unread"), request, response, done);
      return;
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      LOG.log(Level.WARNING, "could not answer a request", e);
      Route failed = any -> Reply.failure(500, Reason.PLUGIN_FAILED, "the server's log says why");
      send(failed, request, response, done);
      return;
    } catch (Error e) {
      done.failed(e);
      throw e;
    }
    response.setStatus(reply.status());
    reply.headers().forEach(response.getHeaders()::put);
    response.getHeaders().put(HttpHeader.CONTENT_LENGTH, body.length());
    Content.copy(Content.Source.from(body.open()), response, Callback.from(body::release, done));
  }

  @Override
  protected void doStop() {
    workers.shutdownNow();
  }
}
