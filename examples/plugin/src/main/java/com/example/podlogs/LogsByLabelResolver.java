package com.example.podlogs;

import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Joins the files with the pods, from whichever lister source the host has. */
final class LogsByLabelResolver implements Resolver<LogsByLabel, Map<String, Long>> {
  private final Path folder;
  private final Lister pods;

  LogsByLabelResolver(ResolverContext context) {
    folder = context.settings().get(PodLogsPlugin.FOLDER);
    // Names and labels are always kept. Any other field would be declared here.
    pods = context.listers().lister(LoggedPods.POD, Projection.NONE);
  }

  @Override
  public Resolution<Map<String, Long>> resolve(LogsByLabel question) {
    Map<String, Long> bytes = new TreeMap<>();
    for (LogFile file : LogFile.listAll(folder)) {
      String value =
          Author.of(file.key())
              .flatMap(author -> pods.get(author.namespace(), author.pod()))
              .map(pod -> pod.labels().getOrDefault(question.label(), "(no label)"))
              .orElse("(no pod)");
      bytes.merge(value, (long) file.bytes(), Long::sum);
    }
    return Resolution.of(bytes);
  }
}
