package dev.plimsoll.core;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.ArrayList;
import java.util.List;

/** A plugin made of whatever a test puts in its lists. */
final class TestPlugin implements Plugin {
  private final String name;
  private final List<Setting<?>> settings = new ArrayList<>();
  private final List<ListerProvider> listers = new ArrayList<>();
  private final List<ResolverProvider<?, ?>> resolvers = new ArrayList<>();
  private final List<Report> reports = new ArrayList<>();

  TestPlugin(String name) {
    this.name = name;
  }

  TestPlugin with(Setting<?> setting) {
    settings.add(setting);
    return this;
  }

  TestPlugin with(ListerProvider provider) {
    listers.add(provider);
    return this;
  }

  TestPlugin with(ResolverProvider<?, ?> provider) {
    resolvers.add(provider);
    return this;
  }

  TestPlugin with(Report report) {
    reports.add(report);
    return this;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Setting<?>> settings() {
    return settings;
  }

  @Override
  public List<ListerProvider> listers() {
    return listers;
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return resolvers;
  }

  @Override
  public List<Report> reports() {
    return reports;
  }
}
