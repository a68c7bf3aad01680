package dev.plimsoll.core.internal.loading;

import dev.plimsoll.spi.PlimsollException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;

/**
 * Loads one plugin. It sees the JDK, the plugin's own jars, and of the host only the packages that
 * the two talk in. Those always come from the host, even if the plugin bundles a copy.
 */
final class PluginClassLoader extends URLClassLoader {
  private static final List<String> SHARED =
      List.of("dev.plimsoll.spi.", "dev.plimsoll.api.k8s.", "org.jspecify.annotations.");

  static {
    registerAsParallelCapable();
  }

  private PluginClassLoader(String name, URL[] jars) {
    super(name, jars, getPlatformClassLoader());
  }

  /**
   * Returns the loader of a jar or a folder of jars, named by that path.
   *
   * @throws PlimsollException if a jar cannot be read, which a URLClassLoader would pass over
   */
  static PluginClassLoader open(Path location) {
    List<URL> urls = new ArrayList<>();
    for (Path jar : PluginDirectory.jarsOf(location)) {
      if (!Files.isRegularFile(jar)) {
        throw PluginDirectory.unusable(jar, "is not a regular file", null);
      }
      try {
        new JarFile(jar.toFile()).close();
        urls.add(jar.toUri().toURL());
      } catch (IOException e) {
        throw PluginDirectory.unusable(jar, "cannot be read as a jar: " + e.getMessage(), e);
      }
    }
    return new PluginClassLoader(location.toString(), urls.toArray(URL[]::new));
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return SHARED.stream().anyMatch(name::startsWith)
        ? Class.forName(name, false, PluginClassLoader.class.getClassLoader())
        : super.loadClass(name, resolve);
  }
}
