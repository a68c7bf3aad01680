{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: ci}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: monitoring}}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {nodepool: general, kubernetes.io/hostname: node-a, topology.kubernetes.io/zone: zone-a}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels: {nodepool: general, kubernetes.io/hostname: node-b, topology.kubernetes.io/zone: zone-b}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels: {nodepool: general, kubernetes.io/hostname: node-c, topology.kubernetes.io/zone: zone-a}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-d
  labels: {nodepool: general, kubernetes.io/hostname: node-d, topology.kubernetes.io/zone: zone-b}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-e
  labels: {nodepool: general, kubernetes.io/hostname: node-e, topology.kubernetes.io/zone: zone-a}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-gpu
  labels: {nodepool: gpu, kubernetes.io/hostname: node-gpu, topology.kubernetes.io/zone: zone-a}
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 8, memory: 32Gi, ephemeral-storage: 100Gi, pods: 110, nvidia.com/gpu: 2}
  conditions: [{type: Ready, status: "True"}]
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-a, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-b, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-c, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-d, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-e, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-gpu, namespace: kube-node-lease}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop, labels: {team: payments}}
spec:
  replicas: 3
  selector: {matchLabels: {app: checkout}}
  template:
    metadata:
      labels: {app: checkout, team: payments}
      annotations: {kwok.x-k8s.io/usage-cpu: 650m, kwok.x-k8s.io/usage-memory: 900Mi}
    spec:
      containers:
        - name: app
          image: checkout
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: 1, memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: storefront, namespace: shop, labels: {team: web}}
spec:
  replicas: 4
  selector: {matchLabels: {app: storefront}}
  template:
    metadata:
      labels: {app: storefront, team: web}
      annotations: {kwok.x-k8s.io/usage-cpu: 120m, kwok.x-k8s.io/usage-memory: 700Mi}
    spec:
      containers:
        - name: app
          image: storefront
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {cpu: 2, memory: 2Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: orders-db, namespace: shop, labels: {team: payments}}
spec:
  replicas: 3
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: orders-db}}
  template:
    metadata:
      labels: {app: orders-db, team: payments}
      annotations: {kwok.x-k8s.io/usage-cpu: 400m, kwok.x-k8s.io/usage-memory: 5Gi}
    spec:
      containers:
        - name: app
          image: orders-db
          resources:
            requests: {cpu: 1, memory: 6Gi}
            limits: {cpu: 1, memory: 6Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: prometheus, namespace: monitoring, labels: {team: platform}}
spec:
  replicas: 1
  selector: {matchLabels: {app: prometheus}}
  template:
    metadata:
      labels: {app: prometheus, team: platform}
      annotations: {kwok.x-k8s.io/usage-cpu: 300m, kwok.x-k8s.io/usage-memory: 1800Mi}
    spec:
      volumes: [{name: data, emptyDir: {}}]
      containers:
        - name: app
          image: prometheus
          resources:
            requests: {cpu: 250m, memory: 2Gi}
            limits: {memory: 3Gi}
---
# Its second pod finds no GPUs.
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: ci, labels: {team: ml}}
spec:
  replicas: 2
  selector: {matchLabels: {app: trainer}}
  template:
    metadata:
      labels: {app: trainer, team: ml}
      annotations: {kwok.x-k8s.io/usage-cpu: 1500m, kwok.x-k8s.io/usage-memory: 9Gi}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
        - name: app
          image: trainer
          resources:
            requests: {cpu: 2, memory: 12Gi}
            limits: {memory: 12Gi, nvidia.com/gpu: 2}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: search, namespace: shop}
spec: {replicas: 0}
status: {selector: app=search}
---
# Works.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: checkout, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
status:
  recommendation:
    containerRecommendations:
      - containerName: app
        target: {cpu: 750m, memory: 1Gi}
        lowerBound: {cpu: 600m, memory: 900Mi}
        upperBound: {cpu: 1, memory: 2Gi}
---
# Names a Deployment where there is a StatefulSet.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: orders-db, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: orders-db}
---
# Will never evict the only replica.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: prometheus, namespace: monitoring}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: prometheus}
status:
  recommendation:
    containerRecommendations:
      - containerName: app
        target: {cpu: 400m, memory: 2Gi}
        lowerBound: {cpu: 350m, memory: 1800Mi}
        upperBound: {cpu: 600m, memory: 3Gi}
---
# Only recommends, and would save three cores.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: storefront, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: storefront}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - containerName: app
        target: {cpu: 250m, memory: 768Mi}
        lowerBound: {cpu: 150m, memory: 700Mi}
        upperBound: {cpu: 400m, memory: 1Gi}
---
# Allows no eviction, and so keeps three nodes.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: orders-db, namespace: shop}
spec:
  minAvailable: 3
  selector: {matchLabels: {app: orders-db}}
