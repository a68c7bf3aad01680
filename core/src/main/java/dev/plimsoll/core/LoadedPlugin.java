package dev.plimsoll.core;

import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.Question;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What one plugin declared when it was loaded. Core implements it; methods may be added. */
public interface LoadedPlugin {
  /** Returns its name. */
  String name();

  /** Returns its jar or folder of jars, or nothing if it is on the host's own class path. */
  Optional<Path> location();

  /** Returns its settings. */
  List<Setting<?>> settings();

  /** Returns the names that {@code storage.provider} can pick it by. */
  List<String> storageProviders();

  /** Returns the names that {@code lister.provider} can pick it by. */
  List<String> listerProviders();

  /** Returns the types of question that it answers. */
  List<Class<? extends Question<?>>> questions();

  /** Returns the reports that it adds. */
  List<Report> reports();

  /** Returns the views that it adds to the page. */
  List<PageView> views();

  /**
   * Returns those of its reports whose every question one of these plugins answers. A host offers
   * no other.
   */
  default List<Report> reportsOfferedAmong(List<? extends LoadedPlugin> plugins) {
    List<?> answered = plugins.stream().flatMap(plugin -> plugin.questions().stream()).toList();
    return reports().stream().filter(report -> answered.containsAll(report.questions())).toList();
  }
}
