package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/**
 * A folder that plays a machine: it has the usual tools but no Java, and one user, who is not root
 * and inherits none of this process's environment. Class-data sharing is off until asked for.
 */
record Machine(Path root, Map<String, String> environment) {
  private static final String TOOLS =
      "awk bash cksum env find ln ls mkdir mv nice readlink rm sed seq sh sync tail touch";
  private static final boolean ROOT = new UnixSystem().getUid() == 0;
  private static final String USER = "1000";

  static Machine in(Path folder) throws IOException {
    Path root = folder.toRealPath();
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
    Machine machine =
        new Machine(
            root,
            Map.of(
                "PATH", root.resolve("tools").toString(),
                "HOME", root.resolve("home").toString(),
                "PLIMSOLL_CDS", "off"));
    for (String tool : TOOLS.split(" ", -1)) {
      machine.standIn("tools/" + tool, program(tool));
    }
    machine.run("mkdir", "home").quietly();
    return machine;
  }

  /** Finds a program on this process's PATH. Its absence is treated as a real server's is. */
  static Path program(String name) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(
            () ->
                System.getenv("PLIMSOLL_REQUIRE_SERVERS") == null
                    ? Assumptions.abort(name + " is not on PATH")
                    : Assertions.fail(name + " is not on PATH"));
  }

  Machine with(String variable, Object value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value.toString());
    return new Machine(root, more);
  }

  Machine without(String variable) {
    Map<String, String> fewer = new HashMap<>(environment);
    fewer.remove(variable);
    return new Machine(root, fewer);
  }

  Machine withJava() {
    return with("JAVA_HOME", System.getProperty("java.home"));
  }

  Machine withOnPath(Path folder) {
    return with("PATH", folder + File.pathSeparator + environment.get("PATH"));
  }

  /** Unpacks an archive into a folder, and returns its {@code bin/plimsoll}. */
  Path install(Archive archive, String folder) throws IOException {
    Path home = Files.createDirectories(root.resolve(folder));
    administer("tar", "-xzf", archive.file(), "--strip-components=1", "-C", home);
    return home.resolve("bin/plimsoll");
  }

  /** Writes a file that the user may read and run. */
  Path write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Writes NAME.key, and NAME.crt, which it has signed, for an administrator and for loopback. */
  void certify(String name, String... key) {
    administer(
        List.of("openssl", "req", "-x509", "-nodes", "-newkey"),
        List.of(key),
        List.of("-keyout", name + ".key", "-out", name + ".crt"),
        List.of("-subj", "/O=system:masters/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1"));
    administer("chmod", "a+r", name + ".key");
  }

  /** Writes a script that runs a program in its place. */
  Path standIn(String name, Path program) throws IOException {
    return write(name, "#!/bin/sh\nexec '" + program + "' \"$@\"\n");
  }

  /** Runs a program with this process's own rights and environment. It must succeed. */
  void administer(Object... command) {
    Outcome outcome = Running.start(new ProcessBuilder(words(command)), root).await();
    assertThat(outcome.status()).as(outcome.err()).isZero();
  }

  Outcome run(Object... command) {
    return start(command).await();
  }

  /** Starts a program as the user. A collection stands for its elements. */
  Running start(Object... command) {
    List<String> asUser =
        ROOT
            ? List.of("setpriv", "--reuid=" + USER, "--regid=" + USER, "--clear-groups")
            : List.of();
    ProcessBuilder process = new ProcessBuilder(words(asUser, words(command)));
    process.environment().clear();
    process.environment().putAll(environment);
    return Running.start(process, root);
  }

  private static List<String> words(Object... command) {
    return Stream.of(command)
        .flatMap(word -> word instanceof Collection<?> many ? many.stream() : Stream.of(word))
        .map(Object::toString)
        .toList();
  }
}
