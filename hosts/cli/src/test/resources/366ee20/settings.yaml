follow: true
request-timeout: 30s
storage:
  provider: etcd
  key-interval: 1m
  sync-timeout: 30m
lister:
  provider: kubernetes
  sync-timeout: 5m
feed:
  max-subscribers: 20000
etcd:
  endpoints: [https://127.0.0.1:2379, https://127.0.0.1:22379]
  cacert: example
  cert: example
  key: example
  user: example
  password: example
  dial-timeout: 5s
  heartbeat: 3s
  history: false
  snapshot: example
  prefix: /registry
  quota-bytes: 8Gi
kubernetes:
  kubeconfig: example
  context: example
  as: example
  namespace: shop
  own-namespace: false
  service-host: example
  service-port: 443
  service-account: /var/run/secrets/kubernetes.io/serviceaccount
  proxy: example
  no-proxy: example
  watch-renewal: 1m
  poll-interval: 15s
files:
  paths: [a.yaml, b]
  recursive: false
usage:
  source: metrics
vpa:
  min-replicas: 2
  eviction-tolerance: 0.5
  pod-update-threshold: 0.1
  eviction-lifetime-threshold: 12h
  evict-after-oom-threshold: 10m
  in-place-skip-disruption-budget: false
  namespace: kube-system
