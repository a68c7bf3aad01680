# Serves the metrics of nodes and autoscalers and, once you open it, the metadata stream.
# See docs/deployment.md.
apiVersion: v1
kind: Namespace
metadata:
  name: plimsoll
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll
  namespace: plimsoll
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll
rules:
  # The metadata stream, and the workloads that the other parts look up.
  - apiGroups: [""]
    resources: [namespaces, pods, replicationcontrollers, services]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list, watch]

  # Nodes and replicas.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]

  # Capacity: what admission gives a new pod, and where its volumes and devices let it run. It reads
  # disruption budgets, LimitRanges and VPAs too.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, persistentvolumes, resourcequotas]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, storageclasses]
    verbs: [list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses]
    verbs: [list, watch]

  # Autoscalers, and what stands in their way.
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [autoscaling.katalyst.kubewharf.io]
    resources: [katalystverticalpodautoscalers, verticalpodautoscalerrecommendations]
    verbs: [list, watch]
  - apiGroups: [workload.katalyst.kubewharf.io]
    resources: [serviceprofiledescriptors]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [limitranges, resourcequotas]
    verbs: [list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: plimsoll
subjects:
  - kind: ServiceAccount
    name: plimsoll
    namespace: plimsoll
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plimsoll
  namespace: plimsoll
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
  template:
    metadata:
      labels:
        app.kubernetes.io/name: plimsoll
    spec:
      serviceAccountName: plimsoll
      # The Service's variables would start with PLIMSOLL_, as settings do.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: plimsoll
      containers:
        - name: plimsoll
          image: plimsoll:0.1.0
          args:
            - serve
            # The stream has every pod's labels and address, and asks for no credentials. To open it
            # to the namespaces that the NetworkPolicy below admits, write :45000 here.
            - --broker-bind-address=127.0.0.1:45000
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            # The page and the API: only for those who may port-forward.
            - --http-bind-address=127.0.0.1:8090
          ports:
            - name: broker
              containerPort: 45000
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
          startupProbe:
            httpGet:
              path: /healthz
              port: health
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 512Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: plimsoll
  namespace: plimsoll
  labels:
    app.kubernetes.io/name: plimsoll
spec:
  selector:
    app.kubernetes.io/name: plimsoll
  ports:
    - name: broker
      port: 45000
      targetPort: broker
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plimsoll
  namespace: plimsoll
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 45000
      from:
        - namespaceSelector:
            matchLabels:
              plimsoll.dev/stream: allowed
    - ports:
        - port: 8080
        - port: 8081
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plimsoll
  namespace: plimsoll
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
