package dev.plimsoll.k8s.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.plimsoll.k8s.internal.Threads;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Sends through a host's fabric8 client, and so through its interceptors and its token refresh. */
record HostTransport(KubernetesClient client) implements Transport {
  @Override
  public Config config() {
    return client.getConfiguration();
  }

  @Override
  public Exchange send(Request request) {
    HttpClient http = client.getHttpClient();
    HttpRequest get =
        http.newHttpRequestBuilder()
            .uri(config().getMasterUrl().replaceFirst("/$", "") + request.path())
            .header("Accept", request.accept())
            .forStreaming()
            .build();
    Body body = new Body(request.silence());
    return new Pending(http.consumeBytes(get, body), body, request.timeout());
  }

  @Override
  public void close() {}

  private record Pending(
      CompletableFuture<HttpResponse<AsyncBody>> sent, Body body, Duration timeout)
      implements Exchange {
    @Override
    public <T> T receive(Handler<T> handler) throws IOException {
      try {
        HttpResponse<AsyncBody> response = sent.get(timeout.toMillis(), MILLISECONDS);
        body.readFrom(response.body());
        return handler.handle(response.code(), body);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
      } catch (TimeoutException e) {
        throw new SocketTimeoutException();
      } catch (InterruptedException e) {
        throw Threads.interrupted(e);
      }
    }

    @Override
    public void close() {
      if (!sent.cancel(true) && !sent.isCompletedExceptionally()) {
        AsyncBody rest = sent.join().body();
        if (!rest.done().isDone()) {
          rest.cancel();
        }
      }
    }
  }
}
