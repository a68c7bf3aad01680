package dev.plimsoll.formats.types;

import java.util.Map;
import java.util.stream.Collectors;

/** The short names that an API server gives to its built-in resources. */
public final class ShortNames {
  public static final Map<String, String> RESOURCES =
      """
      cj cronjobs.batch
      cm configmaps
      crd customresourcedefinitions.apiextensions.k8s.io
      crds customresourcedefinitions.apiextensions.k8s.io
      csr certificatesigningrequests.certificates.k8s.io
      deploy deployments.apps
      ds daemonsets.apps
      ep endpoints
      ev events
      hpa horizontalpodautoscalers.autoscaling
      ing ingresses.networking.k8s.io
      ip ipaddresses.networking.k8s.io
      limits limitranges
      netpol networkpolicies.networking.k8s.io
      no nodes
      ns namespaces
      pc priorityclasses.scheduling.k8s.io
      pdb poddisruptionbudgets.policy
      po pods
      pv persistentvolumes
      pvc persistentvolumeclaims
      quota resourcequotas
      rc replicationcontrollers
      rs replicasets.apps
      sa serviceaccounts
      sc storageclasses.storage.k8s.io
      sts statefulsets.apps
      svc services
      vac volumeattributesclasses.storage.k8s.io
      """
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toUnmodifiableMap(words -> words[0], words -> words[1]));

  private ShortNames() {}
}
