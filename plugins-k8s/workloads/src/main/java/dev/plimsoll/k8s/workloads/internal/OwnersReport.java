package dev.plimsoll.k8s.workloads.internal;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.ObjectOperand;
import dev.plimsoll.k8s.model.report.References;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** {@code plimsoll owners}. */
public final class OwnersReport {
  private static final int DEEPEST_INDENT = 10;
  private static final Option<String> OBJECT =
      ObjectOperand.of("TYPE/NAME", "Any object, as kubectl takes it.");
  private static final Option<Boolean> DOWN =
      Option.flag("down", "Show what it owns, as a tree, in place of its owners.");

  public static final Report REPORT =
      Report.named(
              "owners", "Shows an object's chain of owners, nearest first, or all that it owns.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ON_DEMAND)
          .partOf("nodes")
          .asks(OwnersOf.class)
          .options(OBJECT, DOWN, Option.NAMESPACE)
          .remoteKinds(ObjectOperand.REMOTE_KINDS)
          .example("pod/web-7d4b9c-x2x9z -n shop", "What this pod belongs to")
          .example("deploy/web -n shop --down", "Its ReplicaSets and their pods")
          .from(OwnersReport::run);

  private OwnersReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    if (!arguments.has(OBJECT)) {
      throw PlimsollException.invalidArgument("name an object as TYPE/NAME, such as pod/web-0");
    }
    ObjectRef object = context.selection().named(String.join("/", arguments.all(OBJECT))).ref();
    return arguments.get(DOWN)
        ? treeBelow(object, arguments, context)
        : chainAbove(object, context);
  }

  private static Result treeBelow(ObjectRef object, Arguments arguments, ReportContext context) {
    Result tree = DependentsResult.of(Dependents.of(object, arguments.isRemote(), context));
    return context.listers().coverage().isExhaustive()
        ? tree
        : tree.withWarning("only the files were searched; in the cluster it may own more");
  }

  private static Result chainAbove(ObjectRef object, ReportContext context) {
    Resolution<List<ObjectRef>> chain = context.require(new OwnersOf(object));
    List<ObjectRef> owners = chain.answer().orElse(List.of());
    new Excerpts(context).checkOwners(List.of(object));
    return Result.of(References.table(owners, owner -> owner))
        .withFields(
            new Fields()
                .put("object", object)
                .put("owners", owners)
                .put("reasons", chain.reasons()))
        .withView(
            view -> {
              view.line(
                  object + (owners.isEmpty() && chain.reasons().isEmpty() ? " has no owner." : ""));
              for (int depth = 0; depth < owners.size(); depth++) {
                view.line(
                    "   ".repeat(Math.min(depth, DEEPEST_INDENT))
                        + "└─ "
                        + owners.get(depth)
                        + " ("
                        + owners.get(depth).apiVersion()
                        + ")");
              }
              chain.reasons().forEach(view.gap()::reason);
            });
  }
}
