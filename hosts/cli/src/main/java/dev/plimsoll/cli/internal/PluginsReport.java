package dev.plimsoll.cli.internal;

import com.google.common.collect.Lists;
import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@code plimsoll plugins}. */
final class PluginsReport {
  /** One setting of a plugin or of core, or a plugin that has none. */
  private record Line(Optional<LoadedPlugin> plugin, Optional<Setting<?>> setting) {}

  private PluginsReport() {}

  static Report of(List<LoadedPlugin> plugins) {
    return Report.named(
            "plugins",
            "Lists the plugins, where they are from, what they provide, and their settings.")
        .example("--plugin-dir ./plugins", "Check that a plugin loads, and see what it adds")
        .from(
            (arguments, context) ->
                Result.of(table(plugins))
                    .withFields(
                        new Fields()
                            .put("plugins", Lists.transform(plugins, PluginsReport::json))
                            .put("settings", json(Plimsoll.coreSettings())))
                    .withView(view -> write(plugins, view)));
  }

  private static Fields json(LoadedPlugin plugin) {
    return new Fields()
        .put("name", plugin.name())
        .put("location", plugin.location())
        .put("provides", provides(plugin))
        .put("reports", Lists.transform(plugin.reports(), Report::name))
        .put("settings", json(plugin.settings()));
  }

  private static List<Fields> json(List<Setting<?>> settings) {
    return Lists.transform(
        settings,
        setting ->
            new Fields()
                .put("name", setting.name())
                .put("default", setting.defaultText())
                .put("description", setting.description())
                .put("variables", setting.variables()));
  }

  private static Map<String, List<String>> provides(LoadedPlugin plugin) {
    return new TreeMap<>(
        Map.of(
            "storageStats",
            plugin.storageProviders(),
            "listers",
            plugin.listerProviders(),
            "resolvers",
            Lists.transform(plugin.questions(), Class::getSimpleName)));
  }

  private static Table<Line> table(List<LoadedPlugin> plugins) {
    List<Line> lines = new ArrayList<>();
    Plimsoll.coreSettings()
        .forEach(setting -> lines.add(new Line(Optional.empty(), Optional.of(setting))));
    for (LoadedPlugin plugin : plugins) {
      plugin
          .settings()
          .forEach(setting -> lines.add(new Line(Optional.of(plugin), Optional.of(setting))));
      if (plugin.settings().isEmpty()) {
        lines.add(new Line(Optional.of(plugin), Optional.empty()));
      }
    }
    return Table.of(lines)
        .column("plugin", Unit.TEXT, line -> line.plugin.map(LoadedPlugin::name))
        .column("name", Unit.TEXT, line -> line.setting.map(Setting::name))
        .column("default", Unit.TEXT, line -> line.setting.flatMap(Setting::defaultText))
        .column("description", Unit.TEXT, line -> line.setting.map(Setting::description))
        .column("location", Unit.TEXT, line -> line.plugin.flatMap(LoadedPlugin::location));
  }

  private static void write(List<LoadedPlugin> plugins, View view) {
    for (LoadedPlugin plugin : plugins) {
      view.line(
          "Plugin "
              + plugin.name()
              + plugin.location().map(path -> ", from " + path).orElse(", built in"));
      Map<String, List<String>> provides = provides(plugin);
      provides.put("reports", Lists.transform(plugin.reports(), Report::name));
      provides.values().removeIf(List::isEmpty);
      provides.forEach(
          (what, names) -> view.paragraph("Provides " + what + ": " + String.join(", ", names)));
      plugin.reports().stream()
          .filter(report -> !plugin.reportsOfferedAmong(plugins).contains(report))
          .forEach(
              report ->
                  view.paragraph(
                      "`"
                          + report
                          + "` is not offered, since no plugin answers one of its questions: "
                          + String.join(
                              ", ", Lists.transform(report.questions(), Class::getSimpleName))));
      view.table(settings(plugin.settings())).gap();
    }
    view.line("Core").table(settings(Plimsoll.coreSettings()));
  }

  private static Table<Setting<?>> settings(List<Setting<?>> settings) {
    return Table.of(settings)
        .column("setting", Unit.TEXT, Setting::name)
        .column(
            "meaning",
            Unit.TEXT,
            setting ->
                setting.description()
                    + setting.defaultText().map(text -> " [" + text + "]").orElse(""));
  }
}
