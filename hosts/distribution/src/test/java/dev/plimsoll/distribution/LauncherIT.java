package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherIT {
  private static final String VERSION = "plimsoll \\d+\\.\\d+\\.\\d+\\S*\n";

  private final Machine machine;

  LauncherIT(@TempDir Path folder) throws IOException {
    machine = Machine.in(folder);
  }

  @Test
  void theStandaloneArchiveRunsReadOnlyFromAPathWithSpacesAndNoJava() throws IOException {
    Path plimsoll = machine.install(Archive.STANDALONE, "my  tools/plimsoll [1]");
    machine.administer("chmod", "-R", "a-w", "my  tools");

    assertThat(machine.with("JAVA_HOME", "/absent").run(plimsoll, "demo").quietly())
        .contains("policyreports.wgpolicyk8s.io", "TargetMissing");
    assertThat(plimsoll.resolveSibling("../LICENSE")).content().contains("Apache License");
    assertThat(
            machine
                .run(plimsoll.resolveSibling("../runtime/bin/java"), "-Xshare:on", "--version")
                .quietly())
        .contains("sharing");
  }

  @Test
  void itIsFoundThroughAChainOfRelativeLinks() throws IOException {
    machine.install(Archive.PORTABLE, "opt/plimsoll");
    Path links = Files.createDirectories(machine.root().resolve("deep/er"));
    Files.createSymbolicLink(links.resolve("first"), Path.of("../../opt/plimsoll/bin/plimsoll"));
    Files.createSymbolicLink(links.resolve("second"), Path.of("first"));
    Files.createSymbolicLink(machine.root().resolve("folder"), Path.of("deep/er"));

    assertThat(machine.withJava().run("folder/second", "--version").quietly()).matches(VERSION);
  }

  @Test
  void argumentsAndTheExitStatusPassUnchanged() throws IOException {
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");

    machine
        .withJava()
        .run(plimsoll, "storage", "--snapshot", "* $HOME  'x'")
        .assertRefused("* $HOME  'x'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_OPTS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"})
  void theUserMayChooseTheCollector(String variable) throws IOException {
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");

    Outcome outcome =
        machine
            .withJava()
            .with(variable, "-XX:+UseG1GC -XX:+PrintCommandLineFlags")
            .run(plimsoll, "--version");

    assertThat(outcome.err()).contains("UseG1GC").doesNotContain("+UseSerialGC");
    assertThat(outcome.out()).matches(VERSION);
  }

  @Test
  void kubectlRunsItAsAPlugin() throws IOException {
    Path bin = machine.install(Archive.STANDALONE, "plimsoll").getParent();
    Path kubectl = Files.copy(Machine.program("kubectl"), machine.root().resolve("tools/kubectl"));

    assertThat(machine.withOnPath(bin).run(kubectl, "plimsoll", "--version").quietly())
        .matches(VERSION);
  }

  @Test
  void javaIsFoundOnThePathThroughALinkOrAShim() throws IOException {
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path shim = machine.standIn("shims/java", java);
    Path link = Files.createSymbolicLink(machine.root().resolve("tools/java"), java);

    assertThat(machine.run(plimsoll, "--version").quietly()).matches(VERSION);
    assertThat(machine.withOnPath(shim.getParent()).run(plimsoll, "--version").quietly())
        .matches(VERSION);
    Files.delete(link); // JUnit warns of one that leads out of its folder.
  }

  @Test
  void aMissingJavaIsNamed() throws IOException {
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");

    machine.run(plimsoll).assertRefused("no java on PATH", "Java 17 or later");
    machine.with("JAVA_HOME", "/absent").run(plimsoll).assertRefused("JAVA_HOME is /absent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.8.0_402", "11.0.22", "16"})
  void anOldJavaIsNamed(String version) throws IOException {
    Path plimsoll = machine.install(Archive.PORTABLE, "plimsoll");
    machine.write("old/bin/java", "#!/bin/sh\necho '    java.version = " + version + "' >&2\n");
    Machine old = machine.with("JAVA_HOME", machine.root().resolve("old"));

    old.run(plimsoll).assertRefused("is version " + version, "Java 17 or later");
    machine.write("old/bin/java", "");
    machine.write(
        "old/release", "JAVA_VERSION=\"" + version + "\"\nJAVA_VERSION_DATE=\"2024-01-16\"\n");
    old.run(plimsoll).assertRefused("is version " + version, "Java 17 or later");
  }
}
