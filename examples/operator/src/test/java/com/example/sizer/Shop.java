package com.example.sizer;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;

/** A Deployment with a VPA, and the pods that its ReplicaSet would ask for. */
final class Shop {
  private static final String WORKLOAD =
      """
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: a}]}}
      """;

  static final String WORKLOADS =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      %1$s
      ---
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata:
        name: web-1
        ownerReferences:
          - {apiVersion: apps/v1, kind: Deployment, name: web, uid: "%%s", controller: true}
      %1$s
      """
          .formatted(WORKLOAD);

  static final String VPA =
      """
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        updatePolicy: {updateMode: Initial}
      status:
        recommendation:
          containerRecommendations: [{containerName: app, target: {cpu: 300m, memory: 384Mi}}]
      """;

  private Shop() {}

  static Pod pod(String ownerUid) {
    return new PodBuilder()
        .withNewMetadata()
        .withGenerateName("web-1-")
        .addToLabels("app", "web")
        .addNewOwnerReference()
        .withApiVersion("apps/v1")
        .withKind("ReplicaSet")
        .withName("web-1")
        .withUid(ownerUid)
        .withController(true)
        .endOwnerReference()
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("app")
        .withImage("a")
        .withNewResources()
        .addToRequests("cpu", new Quantity("100m"))
        .addToLimits("cpu", new Quantity("200m"))
        .endResources()
        .endContainer()
        .endSpec()
        .build();
  }
}
