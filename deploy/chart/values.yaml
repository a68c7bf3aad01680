# No image is published. Build the Dockerfile, push it to your registry, and name it here.
image:
  repository: plimsoll
  # The chart's appVersion, if empty. A digest outranks it.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Each feature brings the rights that rights.yaml lists for it, and its own alerts.

# What is wrong with the cluster.
check:
  enabled: true

# Nodes, pools, forecasts, plans, replicas and owners.
nodes:
  enabled: true
  # metrics, kubelet, declared or none. kubelet needs nodes/proxy, which grants much else on a node.
  usage: metrics

# The audit of vertical pod autoscalers, and what they would save.
vpa:
  enabled: true

# What fills etcd. It is off, since either source can read every Secret.
storage:
  enabled: false
  # apiServer may list every type, and knows no alarms. etcd needs a client certificate.
  source: apiServer
  # etcd's --quota-backend-bytes, such as 8Gi. An API server does not tell it, so without it
  # there is no alert on the quota. etcd itself does tell.
  quotaBytes: ""
  etcd:
    endpoints: []
    # A Secret with ca.crt, tls.crt and tls.key. That certificate can read and write all of etcd.
    tlsSecret: ""

# The metadata stream, for agents such as Falco. It has every pod's labels and address.
stream:
  enabled: false
  # The NetworkPolicy's peers that may subscribe.
  from:
    - namespaceSelector:
        matchLabels:
          plimsoll.dev/stream: allowed
  # A Secret with tls.crt and tls.key; and with ca.crt, if clients must show a certificate.
  tlsSecret: ""
  requireClientCertificate: false

# The page and the API.
page:
  # portForward keeps them on the pod's loopback, service puts them on the Service's port 8090,
  # and none closes them. The rest of this section is for service.
  access: portForward
  # A Secret with the key token, which every request must bear.
  tokenSecret: ""
  # A Secret with tls.crt and tls.key. Without it the token crosses the network in clear.
  tlsSecret: ""
  # The names that they are reached by, beside the Service's own.
  hosts: []
  # The NetworkPolicy's peers that may connect, such as an ingress controller's namespace.
  from: []

# Custom kinds that own pods, such as rollouts.argoproj.io. Answers that need one are incomplete
# until it is named here.
customWorkloads: []

plugins:
  # The source of a volume that holds their jars, such as {configMap: {name: my-plugin}}.
  volume: {}
  # Containers that fill that volume, which is called plugins, if it is an emptyDir.
  initContainers: []
  # The parts to serve, which `plimsoll serve --help` lists under --enable.
  parts: []
  # The rights that they need, as the rules of a ClusterRole.
  rules: []

# Any that `plimsoll plugins` lists, such as vpa.feature-gates: InPlace=true. Give a password in
# env instead, from a Secret.
settings: {}
env: []

networkPolicy:
  enabled: true
  # The peers that may scrape. If there are none, any pod may.
  metricsFrom: []

podDisruptionBudget:
  enabled: true

# These two need the Prometheus operator. labels are those that your Prometheus selects by.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # The value of the label cluster, which tells a fleet's clusters apart.
  cluster: ""
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap with dashboard.json, for Grafana's sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# Each replica holds the whole picture. The heap is 60% of the memory limit.
replicas: 2
resources:
  requests:
    cpu: 100m
    memory: 512Mi
  limits:
    memory: 512Mi
# Set it to null where the platform chooses the user, as OpenShift does.
runAsUser: 1000
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
