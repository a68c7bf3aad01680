package dev.plimsoll.k8s.internal.server;

import java.time.Instant;

/** The fields of a Pod that the built-in resolvers read. */
final class PodSchema {
  static final ProtoType TEXT =
      in -> {
        String text = in.readString();
        return text.isEmpty() ? null : text;
      };

  private static final ProtoType FLAG = in -> in.readBool();
  private static final ProtoType QUANTITY = ProtoSchema.unwrapping(TEXT);
  private static final ProtoType TIME =
      ProtoSchema.unwrapping(in -> Instant.ofEpochSecond(in.readInt64()).toString());

  private static final ProtoSchema RESOURCES =
      new ProtoSchema()
          .map(1, "limits", QUANTITY)
          .map(2, "requests", QUANTITY)
          .list(3, "claims", new ProtoSchema().one(1, "name", TEXT).one(2, "request", TEXT))
          .complete();

  private static final ProtoSchema OWNER =
      new ProtoSchema()
          .one(1, "kind", TEXT)
          .one(3, "name", TEXT)
          .one(4, "uid", TEXT)
          .one(5, "apiVersion", TEXT)
          .one(6, "controller", FLAG)
          .one(7, "blockOwnerDeletion", FLAG)
          .complete();

  private static final ProtoSchema METADATA =
      new ProtoSchema()
          .one(1, "name", TEXT)
          .one(2, "generateName", TEXT)
          .one(3, "namespace", TEXT)
          .one(5, "uid", TEXT)
          .one(8, "creationTimestamp", TIME)
          .one(9, "deletionTimestamp", TIME)
          .map(11, "labels", TEXT)
          .map(12, "annotations", TEXT)
          .list(13, "ownerReferences", OWNER);

  private static final ProtoSchema CONTAINER =
      new ProtoSchema()
          .one(1, "name", TEXT)
          .one(8, "resources", RESOURCES)
          .one(24, "restartPolicy", TEXT);

  private static final ProtoSchema SPEC =
      new ProtoSchema()
          .list(2, "containers", CONTAINER)
          .one(10, "nodeName", TEXT)
          .list(20, "initContainers", CONTAINER)
          .map(32, "overhead", QUANTITY)
          .one(36, "os", new ProtoSchema().one(1, "name", TEXT))
          .one(40, "resources", RESOURCES);

  private static final ProtoSchema STATE =
      new ProtoSchema()
          .one(2, "running", new ProtoSchema().one(1, "startedAt", TIME).complete())
          .one(
              3,
              "terminated",
              new ProtoSchema()
                  .one(3, "reason", TEXT)
                  .one(5, "startedAt", TIME)
                  .one(6, "finishedAt", TIME));

  private static final ProtoSchema CONTAINER_STATUS =
      new ProtoSchema()
          .one(1, "name", TEXT)
          .one(2, "state", STATE)
          .one(3, "lastState", STATE)
          .map(10, "allocatedResources", QUANTITY)
          .one(11, "resources", RESOURCES);

  private static final ProtoSchema CONDITION =
      new ProtoSchema()
          .one(1, "type", TEXT)
          .one(2, "status", TEXT)
          .one(4, "lastTransitionTime", TIME)
          .one(5, "reason", TEXT);

  private static final ProtoSchema STATUS =
      new ProtoSchema()
          .one(1, "phase", TEXT)
          .list(2, "conditions", CONDITION)
          .one(6, "podIP", TEXT)
          .one(7, "startTime", TIME)
          .list(8, "containerStatuses", CONTAINER_STATUS)
          .one(9, "qosClass", TEXT)
          .list(10, "initContainerStatuses", CONTAINER_STATUS)
          .one(14, "resize", TEXT);

  static final ProtoSchema POD =
      new ProtoSchema().one(1, "metadata", METADATA).one(2, "spec", SPEC).one(3, "status", STATUS);

  private PodSchema() {}
}
