package dev.plimsoll.server.internal.page;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import java.util.List;
import java.util.Optional;

/**
 * The types whose objects the page may read: those that the served views show, and with them all
 * that scale. Reading a type starts a watch, which a visitor must not do for any, such as Secrets.
 */
public record Explorable(List<PageView> views) {
  /**
   * Returns the reports behind the search and the view of one object, if any view shows objects.
   */
  public List<Report> lookups() {
    return views.stream().allMatch(view -> view.kinds().isEmpty())
        ? List.of()
        : List.of(ObjectSearch.among(this), ObjectFacts.among(this));
  }

  boolean includes(ResourceType type) {
    return type.scalable()
        || views.stream().anyMatch(view -> view.kinds().containsKey(type.kind().anyVersion()));
  }

  Fields factsOf(ObjectRef object, ReportContext context) {
    Fields facts = new Fields();
    for (PageView view : views) {
      Optional.ofNullable(view.kinds().get(object.resourceKind().anyVersion()))
          .ifPresent(own -> facts.putAll(own.apply(object, context)));
    }
    return facts;
  }
}
