package dev.plimsoll.core.internal.report;

import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.ReportContext;
import java.util.List;

/** What may come next in an option that names objects. */
record ObjectNames(ReportContext context) {
  List<String> complete(Option<?> option, List<String> earlier, String typed) {
    if (!option.namesObjects()) {
      return List.of();
    }
    if (option.namedKind().isPresent()) {
      return names(option.namedKind().get(), "");
    }
    int slash = typed.indexOf('/');
    if (slash >= 0) {
      return names(
          context.selection().kind(typed.substring(0, slash)), typed.substring(0, slash + 1));
    }
    if (!earlier.isEmpty() && !earlier.get(0).contains("/")) {
      return names(context.selection().kind(earlier.get(0)), "");
    }
    return context.listers().types().stream().map(ResourceType::name).toList();
  }

  private List<String> names(ResourceKind kind, String prefix) {
    return context.selection().all(kind).stream().map(object -> prefix + object.name()).toList();
  }
}
