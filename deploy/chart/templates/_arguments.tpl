{{/* What the container runs. */}}
{{- define "plimsoll.arguments" -}}
{{- $name := include "plimsoll.name" . -}}
- serve
- --enable={{ include "plimsoll.parts" . }}
- --metrics-bind-address=:8080
- --health-probe-bind-address=:8081

{{- with .Values.stream }}
  {{- if not .enabled }}
- --broker-bind-address=0
  {{- else }}
    {{- if not (or $.Values.networkPolicy.enabled .requireClientCertificate) }}
      {{- fail "the stream would be open to every pod: set networkPolicy.enabled or stream.requireClientCertificate" }}
    {{- end }}
- --broker-bind-address=:45000
    {{- if .tlsSecret }}
- --broker-server-cert=/etc/plimsoll/stream-tls/tls.crt
- --broker-server-key=/etc/plimsoll/stream-tls/tls.key
    {{- end }}
    {{- if .requireClientCertificate }}
      {{- $_ := required "stream.requireClientCertificate needs stream.tlsSecret" .tlsSecret }}
- --broker-client-ca=/etc/plimsoll/stream-tls/ca.crt
    {{- end }}
  {{- end }}
{{- end }}

{{- with .Values.page }}
- --http-bind-address={{ get (dict "portForward" "127.0.0.1:8090" "service" ":8090" "none" "0") .access }}
  {{- if eq .access "service" }}
- --token-file=/etc/plimsoll/page-token/token
    {{- $qualified := print $name "." $.Release.Namespace }}
    {{- range concat (list $name $qualified (print $qualified ".svc") (print $qualified ".svc.cluster.local")) .hosts }}
- --http-allowed-host={{ . }}
    {{- end }}
    {{- if .tlsSecret }}
- --http-server-cert=/etc/plimsoll/page-tls/tls.crt
- --http-server-key=/etc/plimsoll/page-tls/tls.key
    {{- end }}
  {{- end }}
{{- end }}

{{- if .Values.nodes.enabled }}
- --usage={{ .Values.nodes.usage }}
{{- end }}

{{- with .Values.storage }}
  {{- if and .enabled .quotaBytes }}
- --quota-bytes={{ include "plimsoll.text" .quotaBytes }}
  {{- end }}
  {{- if and .enabled (eq .source "etcd") }}
- {{ join "," .etcd.endpoints | required "storage.source etcd needs storage.etcd.endpoints" | print "--endpoints=" | quote }}
    {{- if .etcd.tlsSecret }}
- --cacert=/etc/plimsoll/etcd-tls/ca.crt
- --cert=/etc/plimsoll/etcd-tls/tls.crt
- --key=/etc/plimsoll/etcd-tls/tls.key
    {{- end }}
  {{- else if and .enabled (or .etcd.endpoints .etcd.tlsSecret) }}
    {{- fail "storage.etcd is set, but storage.source is apiServer, which would list every Secret: set it to etcd" }}
  {{- end }}
{{- end }}

{{- if .Values.plugins.volume }}
- --plugin-dir=/etc/plimsoll/plugins
{{- else if or .Values.plugins.parts .Values.plugins.initContainers }}
  {{- fail "plugins.parts and plugins.initContainers need plugins.volume" }}
{{- end }}

{{- range $setting, $value := .Values.settings }}
- {{ printf "--set=%s=%s" $setting (include "plimsoll.text" $value) | quote }}
{{- end }}
{{- end }}

{{/* Helm reads a file's numbers as floats, and would print 8589934592 as 8.589934592e+09. */}}
{{- define "plimsoll.text" -}}
{{ if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end }}
{{- end }}
