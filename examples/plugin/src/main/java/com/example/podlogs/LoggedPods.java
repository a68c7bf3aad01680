package com.example.podlogs;

import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pods that have logs on this node, which can be told while the API server is down. */
final class LoggedPods implements ListerSource {
  static final ResourceKind POD = ResourceKind.of("", "Pod");

  private final Poller poller;

  private LoggedPods(Settings settings) {
    poller = new Poller(settings);
  }

  static Optional<ListerSource> of(Settings settings) {
    return settings.get(PodLogsPlugin.LIST_PODS)
        ? Optional.of(new LoggedPods(settings))
        : Optional.empty();
  }

  @Override
  public List<ResourceType> types() {
    return List.of(ResourceType.of(ResourceKind.parse("v1", "Pod"), "pods", true));
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    if (type(kind).isEmpty()) {
      sink.relist().commit();
      return () -> {};
    }
    return poller.poll(files -> report(files, sink.relist()), sink::failed);
  }

  private static void report(List<LogFile> files, ListerSink.Relist relist) {
    files.forEach(file -> Author.of(file.key()).map(LoggedPods::json).ifPresent(relist::add));
    relist.commit();
  }

  private static Value json(Author author) {
    Map<String, String> metadata =
        Map.of("namespace", author.namespace(), "name", author.pod(), "uid", author.uid());
    return Value.of(Map.of("apiVersion", "v1", "metadata", metadata));
  }

  @Override
  public void close() {
    poller.close();
  }
}
