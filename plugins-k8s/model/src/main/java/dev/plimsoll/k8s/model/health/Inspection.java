package dev.plimsoll.k8s.model.health;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One rule's pass over the cluster, which collects what it finds and skips. Not thread-safe. */
public final class Inspection {
  private final HealthOf question;
  private final List<Check.Finding> findings = new ArrayList<>();
  private final Set<Reason> skipped = new LinkedHashSet<>();

  public Inspection(HealthOf question) {
    this.question = question;
  }

  /** Returns the objects of a namespaced type that the question is about. */
  public List<KubeObject> chosen(Lister lister) {
    return question.namespace().isEmpty() ? lister.all() : lister.inNamespace(question.namespace());
  }

  /** Looks at each object. One that is malformed is skipped, and the others still count. */
  public void each(List<KubeObject> objects, Consumer<KubeObject> look) {
    for (KubeObject object : objects) {
      try {
        look.accept(object);
      } catch (MalformedException e) {
        skip(Reason.malformed(object, e.getMessage()));
      }
    }
  }

  /** Reads something that the rule can go on without, and notes it if that fails. */
  public <T> Optional<T> ifReadable(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (PlimsollException e) {
      skip(Reason.of(e));
    } catch (MalformedException e) {
      skip(new Reason(Reason.MALFORMED, e.getMessage(), ""));
    }
    return Optional.empty();
  }

  public void add(Check.Finding finding) {
    findings.add(finding);
  }

  public void skip(Reason why) {
    skipped.add(why);
  }

  /** Returns the rule's answer. */
  public List<Check> checked(String noun, int count) {
    return List.of(Check.of(noun, count, findings).skipping(List.copyOf(skipped)));
  }

  /** Returns a count with its noun, such as {@code 2 pods}. */
  public static String count(long count, String noun) {
    return "%,d %s%s".formatted(count, noun, count == 1 ? "" : "s");
  }

  /** Returns the words of a kubectl command on one object. */
  public static List<String> kubectl(String verb, ObjectRef object, String... flags) {
    List<String> words = new ArrayList<>(List.of("kubectl", verb));
    if (!object.namespace().isEmpty()) {
      words.addAll(List.of("-n", object.namespace()));
    }
    words.add(
        object.resourceKind().anyVersion().toString().toLowerCase(Locale.ROOT)
            + "/"
            + object.name());
    words.addAll(List.of(flags));
    return words;
  }
}
