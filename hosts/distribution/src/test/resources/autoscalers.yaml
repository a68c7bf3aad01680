apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha1
kind: KatalystVerticalPodAutoscaler
metadata: {name: storefront, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: storefront}
---
# Its target is of a kind that the role does not cover, which must not keep the server unready.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: search, namespace: shop}
spec:
  targetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: search}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup, namespace: shop}
spec:
  schedule: "@yearly"
  jobTemplate:
    spec:
      template:
        metadata: {labels: {app: backup}}
        spec:
          restartPolicy: Never
          priorityClassName: batch
          runtimeClassName: sandbox
          containers: [{name: app, image: backup}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: backup, namespace: shop}
spec:
  targetRef: {apiVersion: batch/v1, kind: CronJob, name: backup}
status:
  recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 1, memory: 1Gi}}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy, namespace: default}
spec:
  template:
    metadata: {labels: {app: legacy}}
    spec: {containers: [{name: app, image: none}]}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: legacy, namespace: default}
spec:
  targetRef: {apiVersion: v1, kind: ReplicationController, name: legacy}
---
# Its pod has classes, a device and a claim, and the audit looks for a node that would take it.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: train, namespace: default}
spec:
  targetRef: {apiVersion: apps/v1, kind: ReplicaSet, name: train}
status:
  recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 2, memory: 1Gi}}]}
