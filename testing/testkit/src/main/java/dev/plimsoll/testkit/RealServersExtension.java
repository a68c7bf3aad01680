package dev.plimsoll.testkit;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.testkit.tools.Programs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** What {@link RealServers} does. */
final class RealServersExtension implements ExecutionCondition, ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(RealServersExtension.class);

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    List<String> missing =
        AnnotationSupport.findAnnotation(context.getElement(), RealServers.class).stream()
            .flatMap(needs -> Stream.of(needs.value()))
            .filter(name -> Programs.find(name).isEmpty())
            .toList();
    if (missing.isEmpty()) {
      return ConditionEvaluationResult.enabled("the servers are installed");
    }
    String why = missing.stream().map(Programs::howToGet).collect(joining(". "));
    if (System.getenv("PLIMSOLL_REQUIRE_SERVERS") != null) {
      throw new IllegalStateException(why);
    }
    return context
        .getRoot()
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(
            why,
            once -> {
              System.err.println("*** SOME TESTS ARE SKIPPED: " + why + " ***");
              return ConditionEvaluationResult.disabled(why);
            },
            ConditionEvaluationResult.class);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Etcd.class || type == ApiServer.class;
  }

  /** The store closes them, newest first, when their scope ends. */
  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    ExtensionContext.Store store = context.getStore(NAMESPACE);
    Etcd etcd = store.getOrComputeIfAbsent(Etcd.class, type -> Etcd.builder().start(), Etcd.class);
    return parameter.getParameter().getType() == Etcd.class
        ? etcd
        : store.getOrComputeIfAbsent(ApiServer.class, type -> ApiServer.start(etcd));
  }
}
