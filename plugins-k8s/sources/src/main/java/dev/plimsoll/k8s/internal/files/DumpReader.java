package dev.plimsoll.k8s.internal.files;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.internal.files.InputFile.Source;
import dev.plimsoll.k8s.internal.files.ObjectReader.Event;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the input into a {@link Dump}, and decides what is skipped, what is a gap and what is
 * refused. It decides at the end, since an archive may show only in its last entry that the files
 * before it are a chart's.
 */
final class DumpReader implements InputFiles.Visitor {
  private static final Logger LOG = System.getLogger(DumpReader.class.getName());
  private static final int MOST_KINDS = 2_000;
  private static final int MOST_NAMED = 3;
  private static final int MOST_MESSAGES = 10;

  private final String defaultNamespace;
  private final Map<ResourceKind, CompressedObjects> objects = new LinkedHashMap<>();
  private final AliasBudget aliases = new AliasBudget();
  private final Templates templates = new Templates();
  private final Pages pages = new Pages();
  private final List<Reading> files = new ArrayList<>();
  private boolean hasInsights;

  private DumpReader(String defaultNamespace) {
    this.defaultNamespace = defaultNamespace;
  }

  static Dump read(
      List<Path> paths, Map<Path, String> names, boolean recursive, String defaultNamespace) {
    DumpReader reader = new DumpReader(defaultNamespace);
    try {
      paths.forEach(new InputFiles(names, recursive, reader)::visit);
    } finally {
      reader.objects.values().forEach(CompressedObjects::seal);
    }
    return reader.finish(paths);
  }

  @Override
  public void skip(InputFile file) {
    Reading reading = new Reading(file);
    reading.skipped = file.name();
    files.add(reading);
  }

  @Override
  public void read(InputFile file, InputStream content) throws IOException {
    if (Bundles.isSpareCopy(file)) {
      return;
    }
    Reading reading = new Reading(file);
    files.add(reading);
    ObjectReader reader = new ObjectReader(Bundles.impliedKind(file), reading);
    try {
      reader.read(content, aliases);
      hasInsights |= reader.impliedAny() && Bundles.isOfInsights(file);
    } catch (BadSyntax e) {
      if (file.source() == Source.NAMED) {
        throw new PlimsollException(INVALID_INPUT, reading.describe(e), e);
      }
      if (reader.looksLikeManifests() || reading.hasObjects) {
        reading.damage = reading.describe(e);
      } else {
        reading.skipped = file.name();
      }
    }
  }

  private Dump finish(List<Path> paths) {
    templates.requireBuilt(files.stream().map(reading -> reading.file).toList());
    List<String> gaps = new ArrayList<>(templates.chartAdvice());
    List<String> skipped = new ArrayList<>();
    Set<String> inCharts = new HashSet<>();
    for (Reading reading : files) {
      if (templates.isInChart(reading.file)) {
        inCharts.add(reading.file.name());
        continue;
      }
      if (reading.damage != null && reading.file.source() == Source.FOLDER) {
        throw new PlimsollException(INVALID_INPUT, reading.damage);
      }
      Optional.ofNullable(reading.damage).ifPresent(gaps::add);
      Optional.ofNullable(reading.failure).ifPresent(gaps::add);
      Optional.ofNullable(reading.skipped).ifPresent(skipped::add);
    }
    gaps.addAll(pages.gaps());
    if (hasInsights) {
      gaps.add("an OpenShift Insights archive holds only some pods, mostly those that are failing");
    }

    List<String> conflicts = new ArrayList<>();
    objects.values().forEach(ofKind -> ofKind.keepLatest(inCharts, conflicts::add));
    objects.values().removeIf(CompressedObjects::wasNeverGiven);
    List<String> summary = skipped.isEmpty() ? List.of() : List.of(summarize(skipped));
    if (objects.isEmpty()) {
      throw new PlimsollException(
          INVALID_INPUT,
          "there are no objects in "
              + paths.stream().limit(MOST_NAMED).map(InputFiles::nameOf).collect(joining(", "))
              + (gaps.isEmpty() ? summary : firstFew(gaps, "gaps"))
                  .stream().map(why -> "; " + why).collect(joining()));
    }
    summary.forEach(warning -> LOG.log(Level.WARNING, warning));
    firstFew(conflicts, "objects that differ from another of their name")
        .forEach(warning -> LOG.log(Level.WARNING, warning));
    return new Dump(objects, firstFew(gaps, "gaps"), defaultNamespace);
  }

  private static String summarize(List<String> skipped) {
    int more = skipped.size() - MOST_NAMED;
    return "skipped what is not a Kubernetes object: "
        + skipped.stream().limit(MOST_NAMED).collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static List<String> firstFew(List<String> messages, String what) {
    if (messages.size() <= MOST_MESSAGES) {
      return messages;
    }
    List<String> few = new ArrayList<>(messages.subList(0, MOST_MESSAGES - 1));
    few.add("there are " + (messages.size() - few.size()) + " more " + what);
    return few;
  }

  /** What one file turned out to hold. */
  private final class Reading implements ObjectReader.Receiver {
    final InputFile file;
    boolean hasObjects;

    /** Where the first thing that is no object stands. */
    @Nullable String skipped;

    /** Why the file could not be read to its end. */
    @Nullable String damage;

    /** What the file itself says could not be collected. */
    @Nullable String failure;

    Reading(InputFile file) {
      this.file = file;
    }

    @Override
    public void object(
        ResourceKind written, Map<String, @Nullable Object> object, Event event, int line) {
      Origin origin = new Origin(file.name(), line);
      Map<String, @Nullable Object> metadata = Defaults.members(object.get("metadata"));
      if (metadata.get("generateName") instanceof String prefix) {
        metadata.remove("name", "");
        metadata.putIfAbsent("name", prefix + "(" + origin + ")");
      }
      if (Stream.of("name", "namespace", "uid")
          .map(metadata::get)
          .anyMatch(field -> field instanceof Map || field instanceof List)) {
        throw new BadSyntax(line, "this object's name, namespace or uid is not a string");
      }
      ResourceKind kind = RetiredVersions.convert(written, object);
      if (!objects.containsKey(kind.anyVersion())) {
        FileTypes.requireExactSpelling(kind, line);
        if (objects.size() == MOST_KINDS) {
          throw new PlimsollException(
              INVALID_INPUT, origin + ": there are over " + MOST_KINDS + " kinds of object");
        }
      }
      Defaults.apply(kind.anyVersion(), object);
      objects
          .computeIfAbsent(kind.anyVersion(), any -> new CompressedObjects(any, defaultNamespace))
          .add(kind.version(), object, event, origin);
      hasObjects = true;
    }

    @Override
    public void list(Map<String, @Nullable Object> list, int items, int line) {
      pages.add(list, items, new Origin(file.name(), line));
    }

    @Override
    public void failure(int line) {
      failure = file.name() + ":" + line + " is an error from the API server, in place of objects";
    }

    @Override
    public void configuration(Map<String, @Nullable Object> document, int line) {
      if (!templates.add(file, document)) {
        skip(line);
      }
    }

    @Override
    public void other(Object value, int line) {
      if (templates.add(file, value)) {
        return;
      }
      Map<String, @Nullable Object> members = Defaults.members(value);
      boolean halfAnObject =
          members.containsKey("metadata")
              && (members.containsKey("kind") || members.containsKey("apiVersion"));
      if (Bundles.recordsErrors(file)) {
        failure = file.name() + " records that the bundle's collector failed to list something";
      } else if (file.source() == Source.NAMED || halfAnObject) {
        throw new BadSyntax(
            line,
            "this is not a Kubernetes object"
                + (value instanceof Map
                    ? ": it needs an apiVersion and a kind"
                    : "; dump with -o json or -o yaml"));
      } else {
        skip(line);
      }
    }

    private void skip(int line) {
      if (skipped == null) {
        skipped = line == 1 ? file.name() : file.name() + ":" + line;
      }
    }

    String describe(BadSyntax problem) {
      return file.name() + ":" + problem.line + ": " + problem.getMessage();
    }
  }
}
