package dev.plimsoll.etcd.internal.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.etcd.internal.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/** Reads the quota from a member's metrics, the only place where etcd before 3.6 tells it. */
final class QuotaMetric {
  private static final Logger LOG = System.getLogger(QuotaMetric.class.getName());
  private static final Pattern METRIC =
      Pattern.compile(
          "^etcd_server_quota_backend_bytes (\\d[\\d.]*(?:e\\+\\d+)?)$", Pattern.MULTILINE);
  private static final int MOST_BYTES = 4 << 20;

  private QuotaMetric() {}

  /** Returns nothing if the metrics are served elsewhere, or the quota is turned off. */
  static Optional<Long> read(Endpoint endpoint, Optional<SSLContext> tls, Duration limit) {
    try {
      HttpURLConnection http =
          (HttpURLConnection)
              URI.create(endpoint + "/metrics").toURL().openConnection(java.net.Proxy.NO_PROXY);
      if (http instanceof HttpsURLConnection https) {
        https.setSSLSocketFactory(tls.orElseThrow().getSocketFactory());
      }
      int timeout = (int) Math.min(limit.toMillis(), Integer.MAX_VALUE);
      http.setConnectTimeout(timeout);
      http.setReadTimeout(timeout);
      http.setInstanceFollowRedirects(false);
      http.setRequestProperty("Connection", "close");
      try (InputStream body = http.getInputStream()) {
        return METRIC
            .matcher(new String(body.readNBytes(MOST_BYTES), UTF_8))
            .results()
            .findFirst()
            .map(metric -> (long) Double.parseDouble(metric.group(1)))
            .filter(quota -> quota > 0);
      } finally {
        http.disconnect();
      }
    } catch (IOException | IllegalArgumentException e) {
      LOG.log(Level.DEBUG, "etcd's metrics did not give its quota", e);
      return Optional.empty();
    }
  }
}
