package dev.plimsoll.k8s.internal.preview;

import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.model.Polling;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.toolkit.Threads;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Files as an overlay, each object as applying it would leave it. A host that follows the cluster
 * has that worked out again at each poll.
 */
public final class PreviewSource implements ListerSource {
  /**
   * Up to this many objects of a kind are looked up one by one, and more by listing the whole type.
   */
  private static final int MOST_BY_NAME = 20;

  private final ListerSource files;
  private final Settings settings;
  private volatile Optional<Listers> cluster = Optional.empty();
  private final Threads threads = Threads.pool("kubernetes");

  public PreviewSource(ListerSource files, Settings settings) {
    this.files = files;
    this.settings = settings;
  }

  @Override
  public void layOver(Listers beneath) {
    cluster = Optional.of(beneath);
    files.layOver(beneath);
  }

  @Override
  public List<ResourceType> types() {
    return files.types();
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return files.type(kind);
  }

  @Override
  public Optional<String> namespace() {
    return files.namespace();
  }

  @Override
  public Coverage coverage() {
    return files.coverage();
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    // The files are read on the caller's thread, since a lister's own may be interrupted.
    files.types();
    return threads.start(
        sink::failed,
        () -> {
          report(kind, fields, sink);
          while (settings.get(Settings.FOLLOW)) {
            Threads.sleep(settings.get(Polling.INTERVAL));
            report(kind, fields, sink);
          }
        });
  }

  private void report(ResourceKind kind, Projection fields, ListerSink sink) {
    try {
      ListerSink.Relist relist = sink.relist();
      applied(kind, fields).forEach(object -> object.result().addTo(relist));
      relist.commit();
    } catch (PlimsollException e) {
      sink.failed(e);
    }
  }

  private List<Merged> applied(ResourceKind kind, Projection fields) {
    List<Manifest> manifests = Manifest.readAll(files, kind);
    boolean marked =
        Applied.KINDS.contains(kind.anyVersion()) && fields.covers(Projection.of(Applied.FIELD));
    Projection wanted =
        fields.and(Merged.LIVE_FIELDS).and(marked ? Merged.TEMPLATE : Projection.NONE);
    Listers beneath = cluster.orElseThrow();
    List<Lister> listers =
        manifests.stream()
            .map(
                manifest ->
                    manifests.size() > MOST_BY_NAME
                        ? beneath.lister(kind, wanted)
                        : beneath.listerOfName(kind, manifest.namespace(), manifest.name(), wanted))
            .map(Lister::start)
            .toList();
    return IntStream.range(0, manifests.size())
        .mapToObj(
            i ->
                new Merged(
                    manifests.get(i),
                    listers.get(i).get(manifests.get(i).namespace(), manifests.get(i).name()),
                    marked))
        .toList();
  }

  @Override
  public void close() {
    threads.close();
    files.close();
  }
}
