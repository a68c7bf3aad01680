# One object of each of many kinds. The controllers add pods, events, endpoints and revisions.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: v1, kind: Node, metadata: {name: a.example.com}}
- {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}, stringData: {password: hunter2}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop, annotations: {note: "é🙂<&>"}}, binaryData: {a: AAEC}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}, ports: [{port: 80}]}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, default: {cpu: 1}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 50}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a},
   spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /data}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a},
   spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- apiVersion: v1
  kind: PodTemplate
  metadata: {name: a}
  template: &web {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: a}, spec: {template: *web}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop},
   spec: {replicas: 3, selector: {matchLabels: {app: web}}, template: *web}}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: b}, spec: {serviceName: web, selector: {matchLabels: {app: web}}, template: *web}}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: c}, spec: {selector: {matchLabels: {app: web}}, template: *web}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: d},
   spec: &job {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: e}, spec: {schedule: "0 0 1 1 *", suspend: true, jobTemplate: {spec: *job}}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop},
   spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 50%}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, spec: {controller: example.com/a}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: example.com/a}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {}}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, namespace: shop}, aaa: first, spec: {text: "é🙂<&>\"", sizes: [1, 2.5]}}
- {apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}}
# An aggregated API whose server is not there.
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.absent.example.com},
   spec: {group: absent.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: shop, name: absent}}}
