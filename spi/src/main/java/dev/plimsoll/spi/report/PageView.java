package dev.plimsoll.spi.report;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A plugin's part of the page: a folder of JavaScript modules, and what they ask beyond its
 * reports. The page has it whenever its report is served. Immutable.
 */
public final class PageView {
  /** The module of the folder that the page loads. It may import the others. */
  public static final String MAIN = "main.js";

  private static final Pattern SCRIPT = Pattern.compile("\\w[\\w.-]*\\.js");

  private final Report report;
  private final Class<?> owner;
  private final String folder;
  private final List<Report> lookups;
  private final Map<ResourceKind, BiFunction<ObjectRef, ReportContext, Fields>> kinds;
  private final Optional<Report> saved;
  private final Map<String, Function<Result, Fields>> summaries;

  private PageView(
      Report report,
      Class<?> owner,
      String folder,
      List<Report> lookups,
      Map<ResourceKind, BiFunction<ObjectRef, ReportContext, Fields>> kinds,
      Optional<Report> saved,
      Map<String, Function<Result, Fields>> summaries) {
    this.report = requireNonNull(report);
    this.owner = requireNonNull(owner);
    this.folder = requireNonNull(folder);
    this.lookups = lookups;
    this.kinds = kinds;
    this.saved = saved;
    this.summaries = summaries;
  }

  /**
   * Returns a view of one of the plugin's reports.
   *
   * @param folder a folder of resources beside the class. Whoever may see the page may read each of
   *     its scripts
   */
  public static PageView of(Report report, Class<?> owner, String folder) {
    return new PageView(report, owner, folder, List.of(), Map.of(), Optional.empty(), Map.of());
  }

  /** Returns a copy with these reports that only its scripts ask, at {@code page/NAME}. */
  public PageView withLookups(Report... only) {
    return new PageView(report, owner, folder, List.of(only), kinds, saved, summaries);
  }

  /**
   * Returns a copy that gives its scripts these fields at {@code page/NAME}. They are drawn from
   * the result that the server keeps of its report, which is not run again for them.
   */
  public PageView withSummary(String name, Function<Result, Fields> summary) {
    Map<String, Function<Result, Fields>> more = new HashMap<>(summaries);
    more.put(name, summary);
    return new PageView(report, owner, folder, lookups, kinds, saved, Map.copyOf(more));
  }

  /**
   * Returns a copy that lets a visitor find and open the objects of a kind, which the server then
   * watches.
   *
   * @param facts gives what the scripts are told of such an object, beside its name and labels
   */
  public PageView showing(ResourceKind kind, BiFunction<ObjectRef, ReportContext, Fields> facts) {
    Map<ResourceKind, BiFunction<ObjectRef, ReportContext, Fields>> more = new HashMap<>(kinds);
    more.put(kind.anyVersion(), facts);
    return new PageView(report, owner, folder, lookups, Map.copyOf(more), saved, summaries);
  }

  /**
   * Returns a copy whose report has {@code -o html}: a file with the scripts, and the fields of
   * this other report.
   */
  public PageView savedWith(Report figures) {
    return new PageView(report, owner, folder, lookups, kinds, Optional.of(figures), summaries);
  }

  /** Returns the report that it comes with. */
  public Report report() {
    return report;
  }

  /** Returns the text of a module, if its folder has one of that name. */
  public Optional<String> script(String name) {
    if (!SCRIPT.matcher(name).matches()) {
      return Optional.empty();
    }
    try (InputStream in = owner.getResourceAsStream(folder + "/" + name)) {
      return in == null
          ? Optional.empty()
          : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the reports that only its scripts ask. */
  public List<Report> lookups() {
    return lookups;
  }

  /** Returns what sums up a result of its report for its scripts, by name. */
  public Map<String, Function<Result, Fields>> summaries() {
    return summaries;
  }

  /** Returns the kinds that it shows, each with what gives the facts of an object. */
  public Map<ResourceKind, BiFunction<ObjectRef, ReportContext, Fields>> kinds() {
    return kinds;
  }

  /** Returns the report whose fields a saved file holds, if it can be saved. */
  public Optional<Report> saved() {
    return saved;
  }
}
