apiVersion: v2
name: plimsoll
description: Says what is wrong with a cluster, what fills its etcd, and how much room its pools have
type: application
# deploy/render copies both from .mvn/maven.config.
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.27.0-0"
keywords: [etcd, capacity, vpa, monitoring]
