package dev.plimsoll.k8s.internal.files;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Helm charts and the kustomizations among the files. Their files are not yet the objects that
 * they stand for, so the user is given the command that builds them.
 */
final class Templates {
  private static final Pattern KUSTOMIZATION =
      Pattern.compile("kustomization\\.ya?ml|Kustomization");
  private static final Set<String> RESOURCE_LISTS = Set.of("resources", "bases");
  private static final Set<String> INERT = Set.of("apiVersion", "kind", "metadata", "sortOptions");

  private final Set<String> charts = new TreeSet<>();
  private final Map<InputFile, Map<String, @Nullable Object>> kustomizations =
      new LinkedHashMap<>();

  /** Takes a document that is no object, and says whether it declares a chart or kustomization. */
  boolean add(InputFile file, @Nullable Object document) {
    if (file.fileName().equals("Chart.yaml") && Defaults.members(document).containsKey("name")) {
      charts.add(file.folder());
      return true;
    }
    if (KUSTOMIZATION.matcher(file.fileName()).matches() && document instanceof Map) {
      kustomizations.put(file, Defaults.members(document));
      return true;
    }
    return false;
  }

  boolean isInChart(InputFile file) {
    return file.source() != InputFile.Source.NAMED && isInChart(file.path());
  }

  private boolean isInChart(String path) {
    if (charts.isEmpty()) {
      return false;
    }
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      if (charts.contains(path.substring(0, slash + 1))) {
        return true;
      }
    }
    return false;
  }

  /** Returns what to do about each chart that is not part of another. */
  List<String> chartAdvice() {
    return charts.stream()
        .filter(chart -> !isInChart(chart.replaceFirst("/$", "")))
        .map(chart -> advice(chart, "a Helm chart, which must be rendered", "helm template"))
        .toList();
  }

  /**
   * Refuses a kustomization unless it only lists files that were read. Leaving its folder out would
   * not do, since its patches change objects in other folders.
   */
  void requireBuilt(Collection<InputFile> read) {
    if (kustomizations.isEmpty()) {
      return;
    }
    Set<String> paths = new HashSet<>();
    read.forEach(file -> paths.add(normalize(file.path())));
    kustomizations.keySet().forEach(file -> paths.add(normalize(file.folder())));
    InputFile unbuilt = null;
    for (InputFile file : kustomizations.keySet()) {
      // An overlay is what people deploy, and its path is usually longer than its base's.
      if (!isInChart(file)
          && !onlyLists(file, paths)
          && (unbuilt == null || file.folder().length() > unbuilt.folder().length())) {
        unbuilt = file;
      }
    }
    if (unbuilt != null) {
      throw new PlimsollException(
          INVALID_INPUT,
          advice(unbuilt.folder(), "a kustomization, which must be built", "kubectl kustomize"));
    }
  }

  private boolean onlyLists(InputFile file, Set<String> paths) {
    return requireNonNull(kustomizations.get(file)).entrySet().stream()
        .filter(field -> !INERT.contains(field.getKey()) && field.getValue() != null)
        .allMatch(
            field ->
                field.getValue() instanceof List<?> entries
                    && entries.stream()
                        .allMatch(
                            entry ->
                                RESOURCE_LISTS.contains(field.getKey())
                                    && paths.contains(normalize(file.folder() + entry))));
  }

  /** Resolves dots in text, since an archive's entry need not be a valid path on this system. */
  private static String normalize(String path) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }

  private static String advice(String folder, String what, String command) {
    String name = folder.isEmpty() ? "." : folder.substring(0, folder.length() - 1);
    int archive = folder.lastIndexOf("!/");
    String operand = archive < 0 ? name : "./" + folder.substring(archive + 2);
    return "%s is %s first: %spipe in `%s %s` with `-f -`"
        .formatted(name, what, archive < 0 ? "" : "unpack it, and ", command, quote(operand));
  }

  /** The command is meant to be pasted into a shell, and the name may be somebody else's. */
  private static String quote(String word) {
    return word.matches("[\\w./][\\w./-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
