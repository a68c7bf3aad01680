# Two pools and a node in neither. One node is cordoned, one is not ready, and one is full.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: retail}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: ml}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: idle}}
  - apiVersion: v1
    kind: Node
    metadata: {name: a, labels: {eks.amazonaws.com/nodegroup: general, topology.kubernetes.io/zone: east}}
    status: &small
      capacity: {cpu: 4, memory: 8Gi, pods: 10}
      conditions: [{type: Ready, status: "True"}]
  - apiVersion: v1
    kind: Node
    metadata: {name: b, labels: {eks.amazonaws.com/nodegroup: general, topology.kubernetes.io/zone: west}}
    status: *small
  - apiVersion: v1
    kind: Node
    metadata: {name: c, labels: {eks.amazonaws.com/nodegroup: general, topology.kubernetes.io/zone: east}}
    spec: {unschedulable: true}
    status: *small
  - apiVersion: v1
    kind: Node
    metadata: {name: down}
    status:
      capacity: {cpu: 4, memory: 8Gi, pods: 0}
      conditions: [{type: Ready, status: Unknown}]
  - apiVersion: v1
    kind: Node
    metadata: {name: gpu, labels: {karpenter.sh/nodepool: training, topology.kubernetes.io/zone: west}}
    spec: {taints: [{key: gpu, effect: NoSchedule}]}
    status:
      capacity: {cpu: 8, memory: 32Gi, pods: 1, nvidia.com/gpu: 2}
      conditions: [{type: Ready, status: "True"}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: shop}
    spec: &workload
      replicas: 2
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: web}]}}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      name: web-1
      namespace: shop
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]
    spec: *workload
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-1-a
      namespace: shop
      labels: {app: web}
      annotations: {kwok.x-k8s.io/usage-cpu: 200m}
      ownerReferences: &web [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, controller: true}]
    spec:
      nodeName: a
      containers: &app [{name: app, image: web, resources: {requests: {cpu: 1, memory: 3Gi}, limits: {memory: 4Gi}}}]
    status: &running {phase: Running, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: web-1-c, namespace: shop, labels: {app: web}, ownerReferences: *web}
    spec: {nodeName: c, containers: *app}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata: {name: debug, namespace: shop, labels: {team: platform}}
    spec: {nodeName: a, containers: [{name: app, image: sh, resources: {requests: {cpu: 100m, memory: 512Mi}}}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: logs-a
      namespace: ml
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]
    spec: {nodeName: a, containers: [{name: app, image: logs, resources: {requests: {cpu: 100m}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: static-down, namespace: ml, annotations: {kubernetes.io/config.mirror: x}}
    spec: {nodeName: down, containers: [{name: app, image: static}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: batch, namespace: ml}
    spec: {nodeName: b, containers: [{name: app, image: batch, resources: {requests: {cpu: 2, memory: 2Gi}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: train, namespace: ml}
    spec:
      nodeName: gpu
      containers: [{name: app, image: train, resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: report, namespace: shop}
    spec: {containers: [{name: app, image: report, resources: {requests: {cpu: 1, memory: 6656Mi}}}]}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: compute, namespace: shop}
    spec: {hard: {requests.cpu: 4, memory: 8Gi, limits.memory: 16Gi}}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: jobs, namespace: shop}
    spec: {hard: {requests.cpu: 1}, scopes: [Terminating]}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: compute, namespace: idle}
    spec: {hard: {cpu: 2}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web, namespace: shop}
    spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}
    status: {disruptionsAllowed: 0, currentHealthy: 2, desiredHealthy: 2}
  - apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {name: web, namespace: shop}
    spec:
      targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      updatePolicy: {updateMode: "Off"}
    status:
      recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 250m, memory: 7Gi}}]}
