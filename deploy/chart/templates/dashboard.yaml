{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
{{ include "plimsoll.metadata" . }}
    {{- with .Values.dashboard.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  plimsoll.json: |
    {{- .Files.Get "dashboard.json" | nindent 4 }}
{{- end }}
