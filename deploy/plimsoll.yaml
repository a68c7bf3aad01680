# The chart's defaults: check, nodes and autoscalers, without storage or the stream.
# deploy/render writes this from the chart. See docs/deployment.md.
apiVersion: v1
kind: Namespace
metadata:
  name: plimsoll
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plimsoll
  namespace: "plimsoll"
  labels:
    app.kubernetes.io/name: plimsoll
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
    - ports:
        - port: 8081
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plimsoll
  namespace: "plimsoll"
  labels:
    app.kubernetes.io/name: plimsoll
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll
  namespace: "plimsoll"
  labels:
    app.kubernetes.io/name: plimsoll
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll
rules:
  - apiGroups: [""]
    resources: [limitranges, namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, replicationcontrollers, resourcequotas]
    verbs: [list, watch]
  - apiGroups: ["apiextensions.k8s.io"]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: ["apps"]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list, watch]
  - apiGroups: ["autoscaling"]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: ["autoscaling.k8s.io"]
    resources: [verticalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: ["autoscaling.katalyst.kubewharf.io"]
    resources: [katalystverticalpodautoscalers, verticalpodautoscalerrecommendations]
    verbs: [list, watch]
  - apiGroups: ["batch"]
    resources: [cronjobs, jobs]
    verbs: [list, watch]
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    verbs: [list, watch]
  - apiGroups: ["keda.sh"]
    resources: [scaledobjects]
    verbs: [list, watch]
  - apiGroups: ["node.k8s.io"]
    resources: [runtimeclasses]
    verbs: [list, watch]
  - apiGroups: ["policy"]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: ["resource.k8s.io"]
    resources: [deviceclasses]
    verbs: [list, watch]
  - apiGroups: ["scheduling.k8s.io"]
    resources: [priorityclasses]
    verbs: [list, watch]
  - apiGroups: ["storage.k8s.io"]
    resources: [csidrivers, csinodes, storageclasses]
    verbs: [list, watch]
  - apiGroups: ["workload.katalyst.kubewharf.io"]
    resources: [serviceprofiledescriptors]
    verbs: [list, watch]
  - apiGroups: ["metrics.k8s.io"]
    resources: [pods]
    verbs: [list]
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
    namespace: "plimsoll"
---
apiVersion: v1
kind: Service
metadata:
  name: plimsoll
  namespace: "plimsoll"
  labels:
    app.kubernetes.io/name: plimsoll
spec:
  selector:
    app.kubernetes.io/name: plimsoll
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plimsoll
  namespace: "plimsoll"
  labels:
    app.kubernetes.io/name: plimsoll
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
          image: "plimsoll:0.2.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --enable=check,nodes,vpa
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            - --broker-bind-address=0
            - --http-bind-address=127.0.0.1:8090
            - --usage=metrics
          ports:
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
            limits:
              memory: 512Mi
            requests:
              cpu: 100m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
