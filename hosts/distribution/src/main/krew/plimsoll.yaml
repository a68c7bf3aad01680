apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: plimsoll
spec:
  version: v@version@
  shortDescription: Find what is wrong, and what a change would break
  description: |
    Says what is wrong with a cluster, worst first; what a release, a drain or
    the loss of a zone would break; what is filling etcd; and which nodes can
    go. It never writes to a cluster.
  caveats: |
    It needs Java 17 or later, from JAVA_HOME or else PATH.
  platforms:
    - selector:
        matchExpressions:
          - {key: os, operator: In, values: [darwin, linux]}
      uri: "@url@plimsoll-@version@-portable.tar.gz"
      sha256: "@sha256@"
      files:
        - {from: plimsoll-@version@/*, to: .}
      bin: bin/plimsoll
