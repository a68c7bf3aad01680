package dev.plimsoll.core.internal.loading;

import dev.plimsoll.spi.PlimsollException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which files in a directory are plugins. All else, and all that is hidden, is passed over. */
final class PluginDirectory {
  private PluginDirectory() {}

  /** Returns each jar and each folder of jars in a directory, by name; or else the jar given. */
  static List<Path> pluginsIn(Path directory) {
    if (!Files.exists(directory)) {
      throw unusable(directory, "does not exist", null);
    }
    if (isJar(directory)) {
      return List.of(directory);
    }
    if (!Files.isDirectory(directory)) {
      throw unusable(directory, "is neither a folder nor a .jar", null);
    }
    List<Path> plugins =
        entries(directory).stream().filter(entry -> !jarsOf(entry).isEmpty()).toList();
    if (plugins.isEmpty()) {
      throw unusable(directory, "holds no .jar, and no folder of them", null);
    }
    return plugins;
  }

  /** Returns one plugin's class path. */
  static List<Path> jarsOf(Path plugin) {
    List<Path> files = Files.isDirectory(plugin) ? entries(plugin) : List.of(plugin);
    return files.stream().filter(PluginDirectory::isJar).toList();
  }

  /** Returns what is the same for all paths to one plugin. */
  static Path identity(Path plugin) {
    try {
      return plugin.toRealPath();
    } catch (IOException e) {
      throw unusable(plugin, "cannot be read: " + e, e);
    }
  }

  static PlimsollException unusable(Path path, String problem, @Nullable Throwable cause) {
    return new PlimsollException(
        PlimsollException.Code.INVALID_PLUGIN, "plugin path " + path + " " + problem, cause);
  }

  private static boolean isJar(Path path) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".jar") && !Files.isDirectory(path);
  }

  private static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !entry.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw unusable(folder, "cannot be read: " + e, e);
    }
  }
}
