# A pod whose place depends on a claim, a volume and the nodes' limits on volumes.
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
