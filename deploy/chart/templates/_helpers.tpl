{{- define "plimsoll.name" -}}
{{ ternary .Release.Name (print .Release.Name "-plimsoll") (contains "plimsoll" .Release.Name) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* A Deployment's selector cannot change, so this must stay as deploy/plimsoll.yaml first had it. */}}
{{- define "plimsoll.selector" -}}
app.kubernetes.io/name: {{ include "plimsoll.name" . }}
{{- end }}

{{/* It ends with the labels, so that a template can add more. */}}
{{- define "plimsoll.metadata" -}}
metadata:
  name: {{ include "plimsoll.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "plimsoll.selector" . | nindent 4 }}
{{- end }}

{{/* The value of --enable. */}}
{{- define "plimsoll.parts" -}}
{{- $parts := list }}
{{- range $feature, $part := dict "check" "check" "nodes" "nodes" "storage" "storage" "stream" "broker" "vpa" "vpa" }}
  {{- if (get $.Values $feature).enabled }}{{ $parts = append $parts $part }}{{ end }}
{{- end }}
{{- concat $parts .Values.plugins.parts | uniq | join "," | required "nothing is switched on: enable check, nodes, vpa, storage or stream" }}
{{- end }}

{{/* apiServer, etcd, or nothing if storage is off. */}}
{{- define "plimsoll.storage" -}}
{{ if .Values.storage.enabled }}{{ .Values.storage.source }}{{ end }}
{{- end }}

{{/* The ClusterRole's rules: one for each API group that the features read, and then the rarer verbs. */}}
{{- define "plimsoll.rules" -}}
{{- $types := list }}
{{- range $feature, $lists := (.Files.Get "rights.yaml" | fromYaml).features }}
  {{- if (get $.Values $feature).enabled }}
    {{- range $lists }}{{ $types = concat $types . }}{{ end }}
  {{- end }}
{{- end }}
{{- if or .Values.check.enabled .Values.nodes.enabled .Values.vpa.enabled }}
  {{- $types = concat $types .Values.customWorkloads }}
{{- end }}
{{- $groups := dict }}
{{- range $types | uniq | sortAlpha }}
  {{- $words := splitList "." . }}
  {{- $group := rest $words | join "." }}
  {{- $_ := set $groups $group (append (get $groups $group | default list) (first $words)) }}
{{- end }}
{{- range $group, $resources := $groups }}
- apiGroups: [{{ quote $group }}]
  resources: [{{ join ", " $resources }}]
  verbs: [list, watch]
{{- end }}
{{- if and .Values.nodes.enabled (eq .Values.nodes.usage "metrics") }}
- apiGroups: ["metrics.k8s.io"]
  resources: [pods]
  verbs: [list]
{{- else if and .Values.nodes.enabled (eq .Values.nodes.usage "kubelet") }}
- apiGroups: [""]
  resources: [nodes/proxy]
  verbs: [get]
{{- end }}
{{- if eq (include "plimsoll.storage" .) "apiServer" }}
- apiGroups: ["*"]
  resources: ["*"]
  verbs: [list, watch]
- nonResourceURLs: [/metrics]
  verbs: [get]
{{- end }}
{{- with .Values.plugins.rules }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* The Secrets that are mounted, each under /etc/plimsoll by its key here. */}}
{{- define "plimsoll.secrets" -}}
{{- if eq (include "plimsoll.storage" .) "etcd" }}
  {{- with .Values.storage.etcd.tlsSecret }}
etcd-tls: {{ quote . }}
  {{- end }}
{{- end }}
{{- if and .Values.stream.enabled .Values.stream.tlsSecret }}
stream-tls: {{ quote .Values.stream.tlsSecret }}
{{- end }}
{{- if eq .Values.page.access "service" }}
page-token: {{ required "page.access service needs page.tokenSecret" .Values.page.tokenSecret | quote }}
  {{- with .Values.page.tlsSecret }}
page-tls: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
