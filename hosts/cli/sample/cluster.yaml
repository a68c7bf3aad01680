{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: ci}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: monitoring}}
---
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata: {name: node-b}
status:
  capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata: {name: node-gpu}
status:
  capacity: {cpu: 8, memory: 32Gi, ephemeral-storage: 100Gi, pods: 110, nvidia.com/gpu: 2}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-a, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-b, namespace: kube-node-lease}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node-gpu, namespace: kube-node-lease}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: checkout}}
  template:
    metadata:
      labels: {app: checkout}
      annotations: {kwok.x-k8s.io/usage-cpu: 650m, kwok.x-k8s.io/usage-memory: 900Mi}
    spec:
      nodeName: node-a
      containers:
        - name: app
          image: checkout
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: 1, memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: storefront, namespace: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: storefront}}
  template:
    metadata:
      labels: {app: storefront}
      annotations: {kwok.x-k8s.io/usage-cpu: 120m, kwok.x-k8s.io/usage-memory: 700Mi}
    spec:
      nodeName: node-a
      containers:
        - name: app
          image: storefront
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: 1, memory: 2Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: orders-db, namespace: shop}
spec:
  replicas: 2
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: orders-db}}
  template:
    metadata:
      labels: {app: orders-db}
      annotations: {kwok.x-k8s.io/usage-cpu: 400m, kwok.x-k8s.io/usage-memory: 5Gi}
    spec:
      nodeName: node-b
      containers:
        - name: app
          image: orders-db
          resources:
            requests: {cpu: 1, memory: 6Gi}
            limits: {cpu: 1, memory: 6Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: prometheus, namespace: monitoring}
spec:
  replicas: 1
  selector: {matchLabels: {app: prometheus}}
  template:
    metadata:
      labels: {app: prometheus}
      annotations: {kwok.x-k8s.io/usage-cpu: 300m, kwok.x-k8s.io/usage-memory: 1800Mi}
    spec:
      nodeName: node-b
      containers:
        - name: app
          image: prometheus
          resources:
            requests: {cpu: 250m, memory: 2Gi}
            limits: {memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: ci}
spec:
  replicas: 1
  selector: {matchLabels: {app: trainer}}
  template:
    metadata:
      labels: {app: trainer}
      annotations: {kwok.x-k8s.io/usage-cpu: 1500m, kwok.x-k8s.io/usage-memory: 9Gi}
    spec:
      nodeName: node-gpu
      containers:
        - name: app
          image: trainer
          resources:
            requests: {cpu: 2, memory: 12Gi}
            limits: {memory: 12Gi, nvidia.com/gpu: 1}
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
