package dev.plimsoll.core;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import com.google.inject.Guice;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With real jars. Each plugin answers {@code RelationOf} with a reason that carries its findings.
 */
class PluginDirectoryTest {
  @TempDir Path scratch;
  @TempDir Path plugins;

  /** A plugin whose constructor runs the statements, and whose resolver reports the expression. */
  private static String plugin(String name, String constructor, String expression) {
    return """
    package acme;
    import dev.plimsoll.spi.*;
    import dev.plimsoll.spi.resolver.*;
    import java.util.*;
    public class Acme implements Plugin {
      public Acme() { %s }
      public String name() { return "%s"; }
      public List<ResolverProvider<?, ?>> resolvers() {
        return List.of(ResolverProvider.of(dev.plimsoll.spi.feed.RelationOf.class, context -> question ->
            question.kind().equals(name()) ? Resolution.none("Said", "" + (%s)) : Resolution.pass()));
      }
      static boolean sees(String type) {
        try { return Class.forName(type) != null; } catch (ClassNotFoundException e) { return false; }
      }
    }
    """
        .formatted(constructor, name, expression);
  }

  private static String guava(String version) {
    return "package com.google.common.base; public class Strings { public static String version() { return \"%s\"; } }"
        .formatted(version);
  }

  private Jar jar(String... sources) throws IOException {
    return Jar.compile(scratch, sources).offering("acme.Acme");
  }

  private Jar named(String name) throws IOException {
    return jar(plugin(name, "", "1"));
  }

  private Plimsoll.Builder host() {
    return Plimsoll.builder().pluginDirectory(plugins);
  }

  private static String said(Plimsoll plimsoll, String plugin) {
    return plimsoll.resolve(new RelationOf(plugin)).reasons().get(0).message();
  }

  private static void assertRefused(Plimsoll.Builder builder, String... words) {
    PlimsollException failure = catchThrowableOfType(PlimsollException.class, builder::start);
    assertThat(failure).hasMessageContainingAll(words);
    assertThat(failure.code()).isEqualTo(PlimsollException.Code.INVALID_PLUGIN);
  }

  @Test
  void eachPluginHasItsOwnGuavaInItsJarOrBesideIt() throws IOException {
    String version = "com.google.common.base.Strings.version()";
    Path fat = jar(plugin("fat", "", version), guava("one")).writeTo(plugins.resolve("z fat.jar"));
    Jar thin = jar(plugin("thin", "", version), guava("two"));
    thin.without("com/").writeTo(plugins.resolve("thin/plugin.jar"));
    thin.without("acme/").without("META-INF/").writeTo(plugins.resolve("thin/guava.JAR"));
    try (Plimsoll plimsoll = host().start()) {
      assertThat(said(plimsoll, "fat")).isEqualTo("one");
      assertThat(said(plimsoll, "thin")).isEqualTo("two");
      assertThat(plimsoll.plugins())
          .extracting(LoadedPlugin::name, LoadedPlugin::location)
          .containsExactly(
              tuple("fat", Optional.of(fat)), tuple("thin", Optional.of(plugins.resolve("thin"))));
    }
  }

  @Test
  void itSeesTheJdkAndTheSpiAndNothingElseOfTheHost() throws IOException {
    String sight =
        Stream.of(
                Plugin.class,
                Nullable.class,
                HttpClient.class,
                Plimsoll.class,
                Guice.class,
                Test.class)
            .map(type -> "sees(\"" + type.getName() + "\")")
            .collect(joining(", ", "List.of(", ")"));
    jar(plugin("nosy", "", sight)).writeTo(plugins.resolve("nosy.jar"));
    try (Plimsoll plimsoll = host().start()) {
      assertThat(said(plimsoll, "nosy")).isEqualTo("[true, true, true, false, false, false]");
    }
  }

  @Test
  void itsLoaderIsTheContextAndFindsNoPluginOfTheHosts() throws IOException {
    String check =
        "if (Thread.currentThread().getContextClassLoader() != Acme.class.getClassLoader()) throw"
            + " new Error();";
    jar(plugin(
            "own",
            check,
            "ServiceLoader.load(Plugin.class).stream().map(p -> p.type().getName()).toList()"))
        .writeTo(plugins.resolve("own.jar"));
    Path ours =
        Jar.compile(scratch, "class Filler {}")
            .offering(PlimsollTest.Findable.class.getName())
            .writeTo(scratch.resolve("ours.jar"));
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader hosts = new URLClassLoader(new URL[] {ours.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(hosts);
      try (Plimsoll plimsoll = host().discoverPlugins().start()) {
        assertThat(plimsoll.plugins())
            .extracting(LoadedPlugin::name)
            .containsExactly("findable", "own");
        assertThat(said(plimsoll, "own")).isEqualTo("[acme.Acme]");
        assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(hosts);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @Test
  void itsOwnCopyOfTheSpiIsIgnored() throws IOException {
    jar(
            "package acme; public class Acme implements dev.plimsoll.spi.Plugin { public String"
                + " name() { return \"copy\"; } }",
            "package dev.plimsoll.spi; public interface Plugin { String name(); }")
        .writeTo(plugins.resolve("copy.jar"));
    try (Plimsoll plimsoll = host().start()) {
      assertThat(plimsoll.plugins()).extracting(LoadedPlugin::name).containsExactly("copy");
    }
  }

  @ParameterizedTest
  @CsvSource({"Novelty,NoClassDefFoundError", "PlimsollException,NoSuchMethodError"})
  void oneForANewerSpiIsNamedAtLoadOrLater(String type, String error) throws IOException {
    String newer =
        "package dev.plimsoll.spi; public class "
            + type
            + " { public static int novel() { return 1; } }";
    String use = type + ".novel()";
    Path jar = jar(plugin("late", "", use), newer).writeTo(plugins.resolve("late.jar"));
    named("other").writeTo(plugins.resolve("other.jar"));
    try (Plimsoll plimsoll = host().start()) {
      assertThat(said(plimsoll, "late")).contains("plugin late (" + jar + ")", error, "newer SPI");
      assertThat(said(plimsoll, "other")).isEqualTo("1");
    }
    jar(plugin("early", use + ";", "1"), newer).writeTo(jar);
    assertRefused(host(), jar.toString(), error, "newer SPI");
  }

  @Test
  void everyBrokenPluginIsNamedAtOnce() throws IOException {
    Jar good = named("good");
    Files.writeString(plugins.resolve("a-corrupt.jar"), "<html>Not found</html>");
    good.without("META-INF/").writeTo(plugins.resolve("b-library.jar"));
    good.offering("acme.Missing").writeTo(plugins.resolve("c-missing.jar"));
    good.fromTheFuture().writeTo(plugins.resolve("d-future.jar"));
    jar(plugin("rash", "throw new IllegalStateException(\"no licence\");", "1"))
        .writeTo(plugins.resolve("e-rash.jar"));
    jar(plugin("needy", "com.google.common.base.Strings.nullToEmpty(null);", "1"))
        .writeTo(plugins.resolve("f-needy.jar"));
    Jar.compile(scratch, "public class Stranger {}")
        .offering("Stranger")
        .writeTo(plugins.resolve("g-stranger.jar"));
    named("two words").writeTo(plugins.resolve("h-name.jar"));
    Files.createSymbolicLink(plugins.resolve("i-dangling.jar"), scratch.resolve("gone"));
    good.writeTo(plugins.resolve("j/plugin.jar"));
    Files.writeString(plugins.resolve("j/torn.jar"), "");

    assertThat(catchThrowableOfType(PlimsollException.class, host()::start).getMessage().lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("10 problems with plugins:"),
            line -> assertThat(line).contains("a-corrupt.jar cannot be read as a jar"),
            line -> assertThat(line).contains("b-library.jar names no plugin in META-INF/services"),
            line -> assertThat(line).contains("c-missing.jar", "acme.Missing not found"),
            line -> assertThat(line).contains("d-future.jar", "built for a newer Java"),
            line -> assertThat(line).contains("e-rash.jar", "no licence"),
            line -> assertThat(line).contains("f-needy.jar", "Strings", "bundle the library"),
            line -> assertThat(line).contains("g-stranger.jar", "not a subtype"),
            line -> assertThat(line).contains("h-name.jar", "not \"two words\""),
            line -> assertThat(line).contains("i-dangling.jar cannot be read"),
            line -> assertThat(line).contains("torn.jar cannot be read as a jar"));
  }

  @Test
  void twoVersionsOfOnePluginAreRefused() throws IOException {
    Jar jar = named("twin");
    jar.writeTo(plugins.resolve("twin-1.jar"));
    jar.writeTo(plugins.resolve("twin-2.jar"));
    assertRefused(host(), "two plugins are named \"twin\"", "twin-1.jar", "twin-2.jar");
  }

  @Test
  void strayFilesAndSecondPathsToAJarArePassedOver() throws IOException {
    Path jar = named("only").writeTo(plugins.resolve("only.jar"));
    Files.writeString(plugins.resolve("README"), "");
    Files.writeString(plugins.resolve("._only.jar"), "");
    Files.createDirectory(plugins.resolve("notes"));
    Path link = Files.createSymbolicLink(scratch.resolve("link"), plugins);
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .pluginDirectory(jar)
            .pluginDirectory(plugins)
            .pluginDirectory(link)
            .start()) {
      assertThat(plimsoll.plugins())
          .extracting(LoadedPlugin::location)
          .containsExactly(Optional.of(jar));
    }
  }

  @Test
  void aPathWithNoPluginIsRefused() throws IOException {
    assertRefused(host(), plugins + " holds no .jar");
    assertRefused(
        Plimsoll.builder().pluginDirectory(plugins.resolve("typo")), "typo does not exist");
    assertRefused(
        Plimsoll.builder().pluginDirectory(Files.writeString(scratch.resolve("plugin.zip"), "")),
        "plugin.zip is neither a folder nor a .jar");
    assertThatThrownBy(() -> Plimsoll.builder().pluginDirectory(Path.of("")))
        .hasMessage("a plugin path is empty");
  }

  /** A closed loader finds no resource. */
  @Test
  void loadersAreClosedWithTheHostAndAfterAFailedStart() throws IOException {
    jar("""
    package acme;
    import dev.plimsoll.spi.*;
    import dev.plimsoll.spi.resolver.*;
    import java.util.*;
    public class Acme implements Plugin {
      record Own() implements Question<String> {}
      static class Refusal extends RuntimeException {}
      public String name() { return "acme"; }
      public List<Setting<?>> settings() {
        return List.of(Setting.of("acme.fail", "", text -> { throw new Refusal(); }));
      }
      public List<ResolverProvider<?, ?>> resolvers() {
        return List.of(ResolverProvider.of(Own.class, context -> question -> Resolution.pass()));
      }
    }
    """)
        .writeTo(plugins.resolve("acme.jar"));
    ClassLoader loader;
    try (Plimsoll plimsoll = host().start()) {
      loader = plimsoll.plugins().get(0).questions().get(0).getClassLoader();
      assertThat(loader.getResource("acme/Acme.class")).isNotNull();
    }
    assertThat(loader.getResource("acme/Acme.class")).isNull();

    Throwable refusal =
        catchThrowableOfType(PlimsollException.class, host().set("acme.fail", "x")::start)
            .getCause();
    assertThat(refusal.getClass().getClassLoader().getResource("acme/Acme.class")).isNull();
  }
}
