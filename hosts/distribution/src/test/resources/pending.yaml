# A pod whose place depends on a claim, a volume, the nodes' limits on volumes, and namespaces.
apiVersion: v1
kind: PersistentVolume
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  claimRef: {namespace: default, name: data}
  csi: {driver: example.com, volumeHandle: data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: "yes"}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: data
---
apiVersion: v1
kind: Pod
metadata: {name: with-volume, namespace: default}
spec:
  containers: [{name: app, image: none}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {}, namespaceSelector: {matchLabels: {tier: noisy}}}
---
# A pod whose replacement depends on two classes, a device and a claim that has no volume yet.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 0
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disk}
provisioner: example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: scratch, namespace: default}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: disk
---
apiVersion: v1
kind: Node
metadata: {name: device}
status: {capacity: {cpu: 1, pods: 110, example.com/tpu: 1}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: train, namespace: default}
spec:
  selector: {matchLabels: {app: train}}
  template:
    metadata: {labels: {app: train}}
    spec:
      priorityClassName: batch
      runtimeClassName: sandbox
      containers: [{name: app, image: none, resources: {limits: {example.com/tpu: 1}}}]
      volumes: [{name: scratch, persistentVolumeClaim: {claimName: scratch}}]
---
# Usage is read only for a node that has a pod.
apiVersion: v1
kind: Pod
metadata: {name: bound, namespace: default}
spec:
  nodeName: device
  containers: [{name: app, image: none}]
