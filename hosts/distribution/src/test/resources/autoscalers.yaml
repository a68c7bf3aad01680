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
        spec: {restartPolicy: Never, containers: [{name: app, image: backup}]}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: backup, namespace: shop}
spec:
  targetRef: {apiVersion: batch/v1, kind: CronJob, name: backup}
