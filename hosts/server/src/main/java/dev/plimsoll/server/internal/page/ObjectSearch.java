package dev.plimsoll.server.internal.page;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.paging.Page;
import dev.plimsoll.toolkit.paging.Paging;
import dev.plimsoll.toolkit.paging.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds objects by name. It keeps one page of them. */
final class ObjectSearch {
  private ObjectSearch() {}

  static Report among(Explorable kinds) {
    return Report.named("search", "Finds objects by their kind, namespace and name.")
        .reads(Report.Source.OBJECTS)
        .is(Report.Trait.ON_DEMAND)
        .options(Paging.FILTER, Paging.AT, Paging.LIMIT)
        .from((arguments, context) -> run(kinds, new Paging(arguments), context));
  }

  private static Result run(Explorable kinds, Paging paging, ReportContext context) {
    Map<ResourceType, Lister> listers = start(kinds, context.listers());
    List<KubeObject> named = new ArrayList<>();
    List<KubeObject> others = new ArrayList<>();
    // There are many of these for each object that a person names, so they come last.
    List<KubeObject> generated = new ArrayList<>();
    listers.forEach(
        (type, lister) -> {
          Words words = withoutNamesOf(type, paging.filter());
          try {
            for (KubeObject object : lister.all()) {
              String name = object.name();
              if (words.occurIn(object.namespace() + "/" + name)) {
                (words.lowerCase().contains(name)
                        ? named
                        : object.owners().isEmpty() ? others : generated)
                    .add(object);
              }
            }
          } catch (PlimsollException e) {
            context.incomplete(Reason.of(e));
          }
        });
    List<KubeObject> found = Stream.of(named, others, generated).flatMap(List::stream).toList();
    return Result.of(Table.of(List.of()))
        .withFields(
            new Fields().put("rows", Page.of(Lists.transform(found, KubeObject::ref), paging)));
  }

  private static Map<ResourceType, Lister> start(Explorable kinds, Listers listers) {
    Set<ResourceKind> seen = new HashSet<>();
    Map<ResourceType, Lister> started = new LinkedHashMap<>();
    listers.types().stream()
        .filter(type -> kinds.includes(type) && seen.add(type.kind().anyVersion()))
        .sorted(comparing(ResourceType::name))
        .forEach(
            type ->
                started.put(
                    type, listers.lister(type.kind().anyVersion(), Projection.NONE).start()));
    return started;
  }

  /**
   * Both {@code deploy web} and {@code deploy/web} find the Deployments that have web in their
   * names.
   */
  private static Words withoutNamesOf(ResourceType type, Words words) {
    Set<String> names = new HashSet<>(type.aliases());
    names.addAll(List.of(type.plural(), type.name(), type.kind().kind().toLowerCase(Locale.ROOT)));
    List<String> rest = new ArrayList<>();
    for (String word : words.lowerCase()) {
      String[] halves = word.split("/", 2);
      if (!names.contains(halves[0])) {
        rest.add(word);
      } else if (halves.length == 2) {
        rest.add(halves[1]);
      }
    }
    return new Words(rest);
  }
}
