package dev.plimsoll.micrometer;

import dev.plimsoll.spi.report.Gauge;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** The meters that one thread keeps in a registry. That thread writes, and any may scrape. */
final class Meters {
  private record Sample(Gauge gauge, List<String> labels) {}

  private record Shown(Meter meter, AtomicReference<Double> value) {}

  private final MeterRegistry registry;
  private Map<Sample, Shown> shown = new HashMap<>();

  Meters(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Shows these samples and no others, so that a series goes with its subject. */
  void show(Map<Gauge, Map<List<String>, Double>> samples) {
    Map<Sample, Shown> gone = shown;
    shown = new HashMap<>();
    samples.forEach(
        (gauge, byLabels) ->
            byLabels.forEach(
                (labels, value) -> {
                  Sample sample = new Sample(gauge, labels);
                  Shown known = gone.remove(sample);
                  Shown now = known == null ? register(sample, value) : known;
                  now.value.set(value);
                  shown.put(sample, now);
                }));
    gone.values().forEach(old -> registry.remove(old.meter));
  }

  private Shown register(Sample sample, double first) {
    AtomicReference<Double> value = new AtomicReference<>(first);
    Gauge gauge = sample.gauge;
    List<Tag> tags =
        IntStream.range(0, sample.labels.size())
            .mapToObj(i -> Tag.of(gauge.labels().get(i), sample.labels.get(i)))
            .toList();
    Meter meter =
        gauge.name().endsWith("_total")
            ? FunctionCounter.builder(gauge.name(), value, AtomicReference::get)
                .description(gauge.help())
                .tags(tags)
                .register(registry)
            : io.micrometer.core.instrument.Gauge.builder(gauge.name(), value, AtomicReference::get)
                .description(gauge.help())
                .tags(tags)
                .register(registry);
    return new Shown(meter, value);
  }
}
