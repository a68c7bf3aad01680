package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A stranger's jar, through the command line. */
class PluginCommandsTest {
  private static final String PLUGIN =
      """
      package acme;
      import dev.plimsoll.api.k8s.*;
      import dev.plimsoll.spi.*;
      import dev.plimsoll.spi.lister.*;
      import dev.plimsoll.spi.report.*;
      import dev.plimsoll.spi.resolver.*;
      import java.util.*;
      public class Acme implements Plugin {
        record Echo(ObjectRef object, int times, boolean loud) implements Question<Reply> {
          Echo { if (times < 0) throw new IllegalArgumentException("times is negative"); }
        }
        record Reply(KubeObject object, List<String> words, Optional<String> more) {}
        record Crash() implements Question<String> {}
        record Needy() implements Question<String> {}
        static final Setting<String> KEY = Setting.text("acme.key", "");
        public List<Setting<?>> settings() { return List.of(KEY); }
        record Odd(double ratio) implements Question<String> {}
        record Lazy() implements Replicas {
          public int replicas() { throw new IllegalStateException("too lazy"); }
          public int statusReplicas() { return 0; }
          public String selector() { return ""; }
        }
        public String name() { return "acme"; }
        public List<Report> reports() {
          return List.of(
              Report.named("shares", "Divides.").reads(Report.Source.OBJECTS).fromTable((arguments, context) ->
                  Table.of(List.of(1, 0)).column("share", Unit.COUNT, n -> 1 / n)),
              Report.named("lint", "Objects.").reads(Report.Source.OBJECTS).failOn(Report.FailOn.ERROR).from((arguments, context) ->
                  Result.of(Table.of(List.of(1)).column("n", Unit.COUNT, n -> n)).withDiagnostics(List.of(Diagnostic.of(
                      Severity.ERROR, new Reason("Idle", "it does nothing", ""), new ObjectRef("v1", "Pod", "a", "b", ""), Optional.empty())))));
        }
        public List<ResolverProvider<?, ?>> resolvers() {
          return List.of(
              ResolverProvider.of(Echo.class, context -> echo -> Resolution.of(new Reply(
                  context.listers().lister(echo.object().resourceKind(), Projection.ALL).get(echo.object()).get(),
                  Collections.nCopies(echo.times(), tools.jackson.databind.json.JsonMapper.version()),
                  Optional.empty()))),
              ResolverProvider.of(Crash.class, context -> crash -> { throw new AssertionError("boom"); }),
              ResolverProvider.of(Needy.class, context -> needy -> Resolution.of(context.settings().get(KEY))),
              ResolverProvider.rule(dev.plimsoll.api.k8s.vpa.FindingsOf.class, context -> of -> { throw new AssertionError("boom"); }),
              ResolverProvider.of(Odd.class, context -> odd -> Resolution.pass()),
              ResolverProvider.of(OwnersOf.class, context -> owners -> { throw new AssertionError("boom"); })
                  .withPriority(1),
              ResolverProvider.<ReplicasOf, Replicas>of(ReplicasOf.class, context -> of ->
                  of.workload().name().equals("lazy") ? Resolution.of(new Lazy()) : Resolution.pass())
                  .withPriority(1));
        }
      }
      """;

  private static final String JACKSON =
      """
      package tools.jackson.databind.json;
      public class JsonMapper { public static String version() { return "theirs"; } }
      """;

  private static Path jar;
  private static Path dump;

  @BeforeAll
  static void build(@TempDir Path folder) throws IOException {
    jar =
        Jar.compile(folder, PLUGIN, JACKSON)
            .offering("acme.Acme")
            .writeTo(folder.resolve("plugins/acme.jar"));
    dump =
        Files.writeString(
            folder.resolve("dump.yaml"),
            """
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: hunter2}}
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: lazy}, spec: {replicas: 1}}
            """);
  }

  private static Run run(String words) {
    return Run.of(
        Stream.concat(
                Stream.of(words.split(" ")), Stream.of("-f", dump, "--plugin-dir", jar.getParent()))
            .toArray());
  }

  @Test
  void pluginsSaysWhereEachIsFrom(@TempDir Path folder) throws IOException {
    Path second =
        Jar.compile(
                folder,
                "public class Other implements dev.plimsoll.spi.Plugin { public String name() {"
                    + " return \"other\"; } }")
            .offering("Other")
            .writeTo(folder.resolve("other.jar"));
    Run run =
        Run.of("--plugin-dir", jar.getParent(), "plugins", "--plugin-dir", second, "-o", "json");
    assertThat(run.column("plugins", "name"))
        .containsSubsequence("acme", "etcd", "kubernetes", "other", "plimsoll-storage");
    assertThat(run.column("plugins", "location"))
        .containsSubsequence(jar.toString(), "null", "null", second.toString(), "null")
        .containsOnlyOnce(jar.toString(), second.toString());
    assertThat(Run.of("plugins", "--plugin-dir", jar).out())
        .contains("Plugin acme, from " + jar, "Plugin etcd, built in");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"plugins", "demo", "storage", "nodes", "replicas", "vpa audit", "ask Echo"})
  void aPluginThatCannotBeLoadedIsBadInput(String command, @TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("torn.jar"), "");
    Run.of(
            Stream.concat(Stream.of(command.split(" ")), Stream.of("--plugin-dir", folder))
                .toArray())
        .assertFailed(2, "torn.jar cannot be read as a jar");
  }

  @Test
  void itsOwnQuestionIsAnsweredWithItsOwnJackson() {
    Run run = run("ask echo secret/key 2 yes -o json");
    assertThat(run.json().at("/answer/words")).hasToString("[\"theirs\",\"theirs\"]");
    assertThat(run.json().at("/answer/object/name").asString()).isEqualTo("key");
    assertThat(run.json().at("/answer/more").isNull()).isTrue();
    assertThat(run.out()).doesNotContain("hunter2");
    assertThat(run("ask acme/Echo secret/key 1 no").out())
        .containsPattern("object +Secret default/key\\s+words\\[0] +theirs");
    assertThat(run("ask Echo secret/key 1 no -o csv").out())
        .contains("field,value", "words[0],theirs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OwnersOf secret/key | there is acme/Echo OBJECT TIMES LOUD, acme/Crash",
        "Echo secret/key | asked as acme/Echo OBJECT TIMES LOUD",
        "Echo secret/none 1 no | there is no Secret",
        "Echo secret/key many no | times: \"many\" is not a whole number",
        "Echo secret/key 1 maybe | loud: \"maybe\" is neither",
        "-n default Odd 1 | its ratio is a double",
        "Needy | acme.key: is needed",
        "Crash -l a=b | -l does not apply"
      })
  void aQuestionThatIsPutWronglyIsBadUsage(String words, String message) {
    run("ask " + words).assertFailed(2, message);
  }

  @Test
  void aQuestionMayRefuseItsArguments() {
    run("ask Echo secret/key -1 no").assertFailed(2, "times is negative");
  }

  @Test
  void aFailureThatLeavesNoAnswerNamesThePlugin() {
    run("ask Crash").assertFailed(70, "plugin acme (" + jar + ") failed to answer Crash", "boom");
    run("replicas deploy/lazy").assertFailed(70, "a bug in plugin " + jar, "too lazy");
  }

  @Test
  void aFailureBeforeOurResolverLeavesOurAnswerAndMarksIt() {
    Run run = run("owners secret/key -o json");
    assertThat(run.json().get("complete").asBoolean()).isFalse();
    assertThat(run.column("reasons", "code")).containsExactly("PluginFailed");
    assertThat(run.err()).contains("may be incomplete", "plugin acme");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "json", "yaml", "csv"})
  void aColumnThatThrowsPrintsNothing(String format) {
    run("shares -o " + format).assertFailed(70, "plugin acme", "by zero");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "json", "csv", "name", "table --no-headers"})
  void aCommandThatFailsOnADiagnosticSaysWhy(String format) {
    Run run = run("lint -o " + format);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out() + run.err()).containsOnlyOnce("it does nothing");
  }

  @Test
  void anAuditWhoseRuleCrashedDoesNotPass(@TempDir Path folder) throws IOException {
    Path manifests =
        Files.writeString(
            folder.resolve("web.yaml"),
            """
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {a: b}}}}
            ---
            {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web},
             spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
            """);
    Run crashed = run("vpa audit -f " + manifests);

    assertThat(Run.of("vpa", "audit", "-f", manifests).status()).isZero();
    assertThat(crashed.status()).isEqualTo(70);
    assertThat(crashed.out()).contains("VPAs checked: 1");
    assertThat(crashed.err()).contains("does not pass", "boom");
    assertThat(run("vpa audit --fail-on never -f " + manifests).status()).isZero();
  }

  @Test
  void aFailureToFindAPodsOwnersMakesItsExplanationIncomplete(@TempDir Path folder)
      throws IOException {
    Path pod =
        Files.writeString(
            folder.resolve("pod.yaml"), "{apiVersion: v1, kind: Pod, metadata: {name: alone}}");

    assertThat(Run.of("vpa", "explain", "-o", "json", "-f", pod).json().get("complete").asBoolean())
        .isTrue();
    assertThat(run("vpa explain -o json -f " + pod).json().get("complete").asBoolean()).isFalse();
  }
}
