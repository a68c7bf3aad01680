package dev.plimsoll.k8s.workloads.internal;

import com.google.common.collect.Lists;
import dev.plimsoll.k8s.model.report.References;
import dev.plimsoll.k8s.workloads.internal.Dependents.Node;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Unit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Shows what an object owns: as a tree to a person and in JSON, and as rows in CSV. */
final class DependentsResult {
  /**
   * One dependent.
   *
   * @param branch the lines that lead to it in the drawing
   */
  private record Row(Node node, ObjectRef owner, int depth, String branch) {}

  private DependentsResult() {}

  static Result of(Dependents found) {
    Node root = found.tree();
    List<Row> rows = new ArrayList<>();
    flatten(root, 1, "", rows);
    return Result.of(
            References.table(rows, row -> row.node.ref())
                .column("depth", Unit.COUNT, Row::depth)
                .column("ownerKind", Unit.TEXT, row -> row.owner.kind())
                .column("ownerName", Unit.TEXT, row -> row.owner.name()))
        .withFields(
            new Fields()
                .put("object", root.ref())
                .put("dependents", json(root))
                .put("reasons", found.reasons()))
        .withView(
            view -> {
              view.line(
                  root.ref()
                      + (rows.isEmpty() && found.reasons().isEmpty() ? " owns nothing." : ""));
              for (Row row : rows) {
                view.line(row.branch + row.node.ref() + " (" + row.node.ref().apiVersion() + ")");
              }
              found.reasons().forEach(view.gap()::reason);
            });
  }

  private static void flatten(Node owner, int depth, String indent, List<Row> rows) {
    for (Iterator<Node> rest = owner.dependents().iterator(); rest.hasNext(); ) {
      Node node = rest.next();
      rows.add(new Row(node, owner.ref(), depth, indent + (rest.hasNext() ? "├─ " : "└─ ")));
      flatten(node, depth + 1, indent + (rest.hasNext() ? "│  " : "   "), rows);
    }
  }

  private static List<Fields> json(Node owner) {
    return Lists.transform(
        owner.dependents(),
        node ->
            Fields.of(node.ref())
                .put("controlled", node.controlled())
                .put("dependents", json(node)));
  }
}
