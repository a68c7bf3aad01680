# The types that each feature lists and watches, as kubectl names them. A feature is a list of
# lists, so that those which several need are written once.
shared:
  # Pods, and what may own them.
  workloads: &workloads
    - pods
    - replicationcontrollers
    - daemonsets.apps
    - deployments.apps
    - replicasets.apps
    - statefulsets.apps
    - cronjobs.batch
    - jobs.batch
  # What a new pod is given, whether a node is large enough for it, and whether it may be evicted.
  admission: &admission
    - limitranges
    - nodes
    - resourcequotas
    - customresourcedefinitions.apiextensions.k8s.io
    - verticalpodautoscalers.autoscaling.k8s.io
    - katalystverticalpodautoscalers.autoscaling.katalyst.kubewharf.io
    - leases.coordination.k8s.io
    - poddisruptionbudgets.policy
    - deviceclasses.resource.k8s.io
  # Where a pod's classes, volumes and affinities let it run.
  scheduling: &scheduling
    - namespaces
    - persistentvolumeclaims
    - persistentvolumes
    - runtimeclasses.node.k8s.io
    - priorityclasses.scheduling.k8s.io
    - csidrivers.storage.k8s.io
    - csinodes.storage.k8s.io
    - storageclasses.storage.k8s.io
  # What else sizes a workload.
  autoscalers: &autoscalers
    - horizontalpodautoscalers.autoscaling
    - scaledobjects.keda.sh
  # What explains a proposal of Katalyst's.
  katalyst: &katalyst
    - verticalpodautoscalerrecommendations.autoscaling.katalyst.kubewharf.io
    - serviceprofiledescriptors.workload.katalyst.kubewharf.io

features:
  check: [*workloads, *admission, *scheduling, *autoscalers]
  nodes: [*workloads, *admission, *scheduling]
  vpa: [*workloads, *admission, *autoscalers, *katalyst]
  stream: [*workloads, [namespaces, services]]
