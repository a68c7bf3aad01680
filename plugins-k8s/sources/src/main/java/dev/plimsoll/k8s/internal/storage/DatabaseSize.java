package dev.plimsoll.k8s.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Learns the size of etcd's database from the API server's metrics. One thread at a time uses it.
 */
final class DatabaseSize {
  /** There is a sample for each etcd cluster, such as {@code etcd-0}; events may have their own. */
  private static final Pattern SAMPLE =
      Pattern.compile(
          "apiserver_storage_size_bytes\\{\\w+=\"([^\"]*)\"} (\\d+(?:\\.\\d+)?(?:e\\+\\d+)?)");

  private final ApiClient client;
  private StoreFacts facts;

  DatabaseSize(StorageClient api) {
    client = api.client();
    StoreFacts estimated = StoreFacts.NONE.withEstimatedSizes().withUnknownAlarms();
    facts =
        api.settings()
            .find(KubernetesSettings.QUOTA)
            .map(estimated::withQuotaBytes)
            .orElse(estimated);
  }

  /** If the metrics cannot be read, returns what was last known, which says how old it is. */
  StoreFacts measure() {
    try {
      List<StoreMember> members =
          client.get(
              "read the API server's metrics",
              "/metrics",
              "text/plain",
              Duration.ZERO,
              DatabaseSize::membersIn);
      if (!members.isEmpty()) {
        facts = facts.withMembers(members).withMeasuredAt(Instant.now());
      }
    } catch (PlimsollException e) {
      System.getLogger(DatabaseSize.class.getName())
          .log(Level.DEBUG, "the database's size is not known", e);
    }
    return facts;
  }

  private static List<StoreMember> membersIn(InputStream metrics) throws IOException {
    List<StoreMember> members = new ArrayList<>();
    BufferedReader lines = new BufferedReader(new InputStreamReader(metrics, UTF_8));
    Matcher sample = SAMPLE.matcher("");
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (sample.reset(line).matches()) {
        members.add(
            StoreMember.at(sample.group(1)).withSize((long) Double.parseDouble(sample.group(2))));
      }
    }
    return members;
  }
}
