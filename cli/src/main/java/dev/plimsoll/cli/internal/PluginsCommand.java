package dev.plimsoll.cli.internal;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.SourceStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;

/** {@code plimsoll plugins}. */
@Command(
    name = "plugins",
    description = "Lists the plugins, where they are from, what they provide, and their settings.")
final class PluginsCommand extends Subcommand {
  @Override
  public Integer call() {
    try (Plimsoll plimsoll =
        root().builder().set("storage.provider", "none").set("lister.provider", "none").start()) {
      root().print(new Listing(plimsoll.plugins()));
      return 0;
    }
  }

  private record Listing(List<LoadedPlugin> plugins) implements Result {
    @Override
    public List<SourceStatus> sources() {
      return List.of();
    }

    @Override
    public Fields fields() {
      return new Fields()
          .put(
              "plugins",
              plugins.stream()
                  .map(
                      plugin ->
                          new Fields()
                              .put("name", plugin.name())
                              .put("location", plugin.location().map(Path::toString))
                              .put("provides", provides(plugin))
                              .put("settings", describe(plugin.settings())))
                  .toList())
          .put("settings", describe(Plimsoll.coreSettings()));
    }

    @Override
    public Csv csv() {
      List<Fields> rows = new ArrayList<>(describe(Plimsoll.coreSettings()));
      plugins.forEach(
          plugin -> {
            List<Fields> settings =
                plugin.settings().isEmpty() ? List.of(new Fields()) : describe(plugin.settings());
            settings.forEach(
                setting ->
                    rows.add(
                        setting
                            .put("plugin", plugin.name())
                            .put("location", plugin.location().map(Path::toString))));
          });
      return new Csv(List.of("plugin", "name", "default", "description", "location"), rows);
    }

    @Override
    public void write(Page page) {
      for (LoadedPlugin plugin : plugins) {
        page.line(
            "Plugin "
                + plugin.name()
                + plugin.location().map(path -> ", from " + path).orElse(", built in"));
        provides(plugin)
            .forEach(
                (what, names) -> {
                  if (!names.isEmpty()) {
                    page.paragraph("Provides " + what + ": " + String.join(", ", names), "  ");
                  }
                });
        page.table(table(plugin.settings())).gap();
      }
      page.line("Core").table(table(Plimsoll.coreSettings()));
    }

    private static Map<String, List<String>> provides(LoadedPlugin plugin) {
      return new TreeMap<>(
          Map.of(
              "storageStats",
              plugin.storageProviders(),
              "listers",
              plugin.listerProviders(),
              "resolvers",
              plugin.questions().stream().map(Class::getSimpleName).toList()));
    }

    private static List<Fields> describe(List<Setting<?>> settings) {
      return settings.stream()
          .map(
              setting ->
                  new Fields()
                      .put("name", setting.name())
                      .put("default", setting.defaultText())
                      .put("description", setting.description())
                      .put("variables", setting.variables()))
          .toList();
    }

    private static Table<Setting<?>> table(List<Setting<?>> settings) {
      return new Table<>(settings)
          .left("SETTING", Setting::name)
          .left(
              "MEANING",
              setting ->
                  setting.description()
                      + setting.defaultText().map(text -> " [" + text + "]").orElse(""));
    }
  }
}
