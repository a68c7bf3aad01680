package dev.plimsoll.toolkit;

import dev.plimsoll.spi.Plugin;
import java.util.List;
import java.util.ServiceLoader;

/** A built-in plugin that has no source, and so comes along with one that has. */
public interface Feature extends Plugin {
  /** Returns those whose jars are on the class path. */
  static List<Plugin> installed() {
    return ServiceLoader.load(Plugin.class, Feature.class.getClassLoader()).stream()
        .filter(provider -> Feature.class.isAssignableFrom(provider.type()))
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
