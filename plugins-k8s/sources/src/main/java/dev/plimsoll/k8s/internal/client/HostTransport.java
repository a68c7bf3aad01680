package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.spi.ClusterRef;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Handler;

/** Sends through a host's fabric8 client, and so through its interceptors and its token refresh. */
record HostTransport(KubernetesClient client) implements Transport {

  @Override
  public ClusterRef cluster() {
    return ClusterRef.ofApiServer(client.getConfiguration().getMasterUrl());
  }

  @Override
  public Optional<String> namespace() {
    return Optional.ofNullable(client.getConfiguration().getNamespace());
  }

  @Override
  public Exchange send(Request request) {
    String server = client.getConfiguration().getMasterUrl();
    HttpClient http = client.getHttpClient();
    HttpRequest.Builder get =
        http.newHttpRequestBuilder()
            .uri(server.replaceFirst("/$", "") + request.path())
            .forStreaming();
    request.headers().forEach(get::header);
    Body body = new Body(request.silence());
    return new Pending(server, http.consumeBytes(get.build(), body), body, request.timeout());
  }

  @Override
  public void close() {}

  private record Pending(
      String server, CompletableFuture<HttpResponse<AsyncBody>> sent, Body body, Duration timeout)
      implements Exchange {

    @Override
    public <T> T receive(Handler<T> handler) throws IOException {
      HttpResponse<AsyncBody> response = Transport.await(sent, timeout);
      body.readFrom(response.body());
      return handler.handle(
          new Response(response.code(), name -> response.headers(name).stream().findFirst(), body));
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
