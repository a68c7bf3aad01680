package dev.plimsoll.k8s.check;

import static dev.plimsoll.fixtures.Scenes.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report over a stranger's rules, since it has none of its own. */
class CheckReportTest {
  @TempDir Path folder;

  private static ObjectRef ref(String name) {
    return new ObjectRef("v1", "ConfigMap", "default", name, name);
  }

  private static Check.Finding finding(Severity severity, String code, String name) {
    return Check.Finding.of(severity, new Reason(code, "it is amiss", "Mend it."), ref(name));
  }

  private Printed check(String flags, Check.Finding... findings) {
    return check(flags, List.of(question -> List.of(Check.of("widget", 2, List.of(findings)))));
  }

  private Printed check(String flags, List<Function<HealthOf, List<Check>>> rules) {
    Plimsoll.Builder host =
        Hosts.offline(
                folder,
                object(
                    "v1",
                    "ConfigMap",
                    "name: accepted, uid: accepted, annotations: {plimsoll.dev/ignore: Cause}",
                    "data: {}"))
            .plugin(
                new Plugin() {
                  @Override
                  public String name() {
                    return "widgets";
                  }

                  @Override
                  public List<ResolverProvider<?, ?>> resolvers() {
                    return rules.stream()
                        .<ResolverProvider<?, ?>>map(
                            rule -> ResolverProvider.rule(HealthOf.class, context -> rule))
                        .toList();
                  }
                });
    return Printed.by(host, "check " + flags);
  }

  @Test
  void theWorstComesFirstAndTopCutsTheRest() {
    Check.Finding[] findings = {
      finding(Severity.WARNING, "Wide", "a").affecting(99),
      finding(Severity.ERROR, "Few", "b").affecting(1),
      finding(Severity.ERROR, "Many", "c").affecting(7),
      finding(Severity.ERROR, "All", "d").affectingAll()
    };
    assertThat(check("", findings).column("findings", "code"))
        .containsExactly("All", "Many", "Few", "Wide");
    assertThat(check("--top=1", findings).text())
        .contains("3 errors and 1 warning", "the worst 1 of 4")
        .doesNotContain("Many");
  }

  @Test
  void aChainOfConsequencesIsOneFindingAsBadAsItsWorst() {
    Printed printed =
        check(
            "",
            finding(Severity.ERROR, "Last", "c")
                .affecting(5)
                .following("Absent", ref("a"))
                .following("Middle", ref("b")),
            finding(Severity.WARNING, "Middle", "b").following("Cause", ref("a")),
            finding(Severity.WARNING, "Cause", "a"));
    assertThat(printed.column("findings", "severity")).containsExactly("error");
    assertThat(printed.text())
        .contains("ConfigMap default/a (5 pods)", "It causes Last in ConfigMap default/c, Middle");
  }

  @Test
  void findingsThatBlameEachOtherAreBothShown() {
    assertThat(
            check(
                    "",
                    finding(Severity.ERROR, "One", "a").following("Two", ref("b")),
                    finding(Severity.ERROR, "Two", "b").following("One", ref("a")))
                .column("findings", "code"))
        .containsExactly("One", "Two");
  }

  @Test
  void acceptingACauseHidesNothingOnAnotherObject() {
    Printed printed =
        check(
            "",
            finding(Severity.ERROR, "Cause", "accepted"),
            finding(Severity.ERROR, "Own", "accepted").following("Cause", ref("accepted")),
            finding(Severity.ERROR, "Other", "b").following("Cause", ref("accepted")));
    assertThat(printed.column("findings", "code")).containsExactly("Other");
    assertThat(printed.json().get("silenced").asInt()).isOne();
  }

  @Test
  void aRuleThatCannotLookKeepsTheRestFromLookingWhole() {
    Printed printed =
        check(
            "",
            List.<Function<HealthOf, List<Check>>>of(
                question -> {
                  throw new PlimsollException(
                      PlimsollException.Code.DENIED, "gadgets are forbidden");
                },
                question -> List.of(Check.of("widget", 2, List.of()))));
    assertThat(printed.text())
        .contains("as far as could be read", "2 widgets", "gadgets are forbidden");
    assertThat(printed.isComplete()).isFalse();
  }
}
