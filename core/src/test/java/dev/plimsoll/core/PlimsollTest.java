package dev.plimsoll.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.PlimsollException.Code;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.SourceStatus.State;
import dev.plimsoll.spi.storage.KeySet;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlimsollTest {
  private final FakePlugin store =
      new FakePlugin(
          "store",
          sink -> {
            sink.put("/pods/a", 10, 1);
            sink.caughtUp(1);
          });

  public static final class Findable implements Plugin {
    @Override
    public String name() {
      return "findable";
    }
  }

  public static final class Explosive implements Plugin {
    public Explosive() {
      throw new IllegalStateException("no licence key");
    }

    @Override
    public String name() {
      return "explosive";
    }
  }

  @Test
  void aPluginFeedsAndTheHostReads() {
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(store).set("store.url", "here").start()) {
      assertThat(plimsoll.storage().of("pods").valueBytes()).isEqualTo(10);
      plimsoll.close();
      assertThat(plimsoll.storage().status().state()).isEqualTo(State.STALE);
    }
    assertThat(store.calls).containsExactly("here", "start", "close");
  }

  @Test
  void serviceLoaderFindsPlugins(@TempDir Path folder) throws IOException {
    try (URLClassLoader loader = offering(folder, Findable.class.getName());
        Plimsoll plimsoll = Plimsoll.builder().plugin(store).discoverPlugins(loader).start()) {
      assertThat(plimsoll.plugins())
          .extracting(LoadedPlugin::name)
          .containsExactly("findable", "store");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "dev.plimsoll.core.PlimsollTest$Explosive,no licence key",
    "com.example.Missing,not found"
  })
  void aPluginThatFailsToLoadIsNamed(String type, String cause, @TempDir Path folder)
      throws IOException {
    try (URLClassLoader loader = offering(folder, type)) {
      assertFails(Plimsoll.builder().discoverPlugins(loader), Code.INVALID_PLUGIN, type, cause);
    }
  }

  @Test
  void twoPluginsOfOneNameAreRefused() {
    assertFails(
        Plimsoll.builder().plugin(new Findable()).plugin(new FakePlugin("findable", sink -> {})),
        Code.INVALID_PLUGIN,
        "two plugins are named \"findable\"",
        "Findable",
        "FakePlugin");
  }

  @Test
  void aProviderCannotTakeTheNameThatTurnsAllOff() {
    assertFails(
        Plimsoll.builder().plugin(new FakePlugin("none", sink -> {})),
        Code.INVALID_PLUGIN,
        "both declare the storage provider none");
  }

  @Test
  void aPluginThatFailsToStartIsNamedAndClosed() {
    FakePlugin broken =
        new FakePlugin(
            "broken",
            sink -> {
              sink.keySource("all", () -> KeySet.absolute("", 1, List.of()));
              throw new NoClassDefFoundError("com/example/Driver");
            });
    assertFails(
        Plimsoll.builder().plugin(broken).set("broken.url", "here"),
        Code.PLUGIN_FAILED,
        "plugin broken failed to start",
        "com/example/Driver");
    assertThat(broken.calls).endsWith("start", "close");
    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(t -> t.getName().startsWith("plimsoll")));
  }

  @Test
  void aSourceThatIsRefusedFailsTheStartAndIsClosed() {
    FakePlugin denied =
        new FakePlugin(
            "denied", sink -> sink.failed(new PlimsollException(Code.DENIED, "wrong password")));
    assertFails(
        Plimsoll.builder().plugin(denied).set("denied.url", "here"), Code.DENIED, "wrong password");
    assertThat(denied.calls).endsWith("close");
  }

  @Test
  void aSourceThatNeverReportsDoesNotHangTheStart() {
    assertFails(
        Plimsoll.builder()
            .plugin(new FakePlugin("mute", sink -> {}))
            .set("mute.url", "here")
            .set("storage.sync-timeout", "10ms"),
        Code.UNAVAILABLE,
        "mute was not read within storage.sync-timeout");
  }

  @Test
  void notHavingLookedDoesNotReadAsEmpty() {
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(new FakePlugin("mute", sink -> {}))
            .set("mute.url", "here")
            .startInBackground()) {
      assertThat(plimsoll.storage().status().state()).isEqualTo(State.SYNCING);
      assertThatThrownBy(() -> plimsoll.storage().of("pods"))
          .hasMessage("mute has not been read yet");
    }
  }

  @Test
  void everyProblemInTheSettingsIsToldBeforeAnythingOpens() {
    assertThatThrownBy(
            Plimsoll.builder()
                    .plugin(store)
                    .set("store.url", "here")
                    .set("request-timeout", "30")
                    .set("store.ulr", "hunter2")
                    .set("etcd.endpoints", "there")
                    .environment(Map.of("PLIMSOLL_FOLLOW", "maybe"))
                ::start)
        .hasMessage(
            """
            4 problems in the settings:
              follow (from PLIMSOLL_FOLLOW): "maybe" is neither true nor false
              request-timeout: "30" needs a unit, such as 30s
              store.ulr: unknown; did you mean store.url?
              etcd.endpoints: unknown, as no plugin has etcd.* settings; is that plugin loaded?\
            """);
    assertThat(store.calls).isEmpty();
  }

  @Test
  void setBeatsTheEnvironmentWhichBeatsDefaults() {
    Plimsoll.Builder builder =
        Plimsoll.builder().plugin(store).defaults(Map.of("store.url", "file"));
    builder.environment(Map.of("STORE_URL", "")).start().close();
    builder.environment(Map.of("STORE_URL", "theirs")).start().close();
    builder.environment(Map.of("PLIMSOLL_STORE_URL", "ours")).start().close();
    builder.set("store.url", "set").start().close();
    assertThat(store.calls)
        .filteredOn(call -> !Set.of("start", "close").contains(call))
        .containsExactly("file", "theirs", "ours", "set");
  }

  @Test
  void aSourceThatNoPluginProvidesIsNamed() {
    assertFails(
        Plimsoll.builder().plugin(store).set("storage.provider", "consul"),
        Code.INVALID_SETTINGS,
        "no plugin provides \"consul\"",
        "the providers are store");
    try (Plimsoll plimsoll = Plimsoll.builder().start()) {
      assertThatThrownBy(plimsoll::storage).hasMessageContaining("plimsoll-plugins-etcd");
    }
  }

  @Test
  void orderNeverChoosesBetweenTwoConfiguredSources() {
    Plimsoll.Builder builder =
        Plimsoll.builder()
            .plugin(store)
            .plugin(new FakePlugin("other", sink -> {}))
            .set("store.url", "a")
            .set("other.url", "b");
    assertFails(builder, Code.INVALID_SETTINGS, "more than one is configured (other, store)");
    try (Plimsoll plimsoll = builder.set("storage.provider", "store").start()) {
      assertThat(plimsoll.storage().status().name()).isEqualTo("store");
    }
  }

  @Test
  void aHostsInjectorGetsOneInstance() {
    Injector injector =
        Guice.createInjector(
            new PlimsollModule(Plimsoll.builder().plugin(store).set("store.url", "here")));
    try (Plimsoll plimsoll = injector.getInstance(Plimsoll.class)) {
      assertThat(injector.getInstance(Storage.class)).isSameAs(plimsoll.storage());
    }
  }

  private static void assertFails(Plimsoll.Builder builder, Code code, String... words) {
    PlimsollException failure = catchThrowableOfType(PlimsollException.class, builder::start);
    assertThat(failure).hasMessageContainingAll(words);
    assertThat(failure.code()).isEqualTo(code);
  }

  private static URLClassLoader offering(Path folder, String type) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("META-INF/services"))
            .resolve(Plugin.class.getName()),
        type);
    return new URLClassLoader(
        new URL[] {folder.toUri().toURL()}, PlimsollTest.class.getClassLoader());
  }
}
