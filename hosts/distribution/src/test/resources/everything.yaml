# The chart's values with every switch on. The test adds the address of etcd.
storage:
  enabled: true
  source: etcd
  etcd: {endpoints: ["https://127.0.0.1:2379"], tlsSecret: keys}
stream: {enabled: true, tlsSecret: keys, requireClientCertificate: true}
page:
  access: service
  tokenSecret: keys
  tlsSecret: keys
  hosts: [plimsoll.example.com]
  from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
customWorkloads: [rollouts.argoproj.io]
plugins:
  volume: {configMap: {name: plugin}}
  parts: [acme]
  rules: [{apiGroups: [""], resources: [serviceaccounts], verbs: [list, watch]}]
settings: {vpa.feature-gates: "InPlace=true,PerVPAConfig=true", feed.max-subscribers: 2000000}
networkPolicy:
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
serviceMonitor: {enabled: true, cluster: prod, labels: {release: prometheus}}
prometheusRule: {enabled: true, labels: {release: prometheus}}
dashboard: {enabled: true}
podAnnotations: {example.com/owner: platform}
podLabels: {team: platform}
tolerations: [{key: dedicated, operator: Exists}]
