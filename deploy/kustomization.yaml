# A base for your own overlay, which names the image. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [plimsoll.yaml]
