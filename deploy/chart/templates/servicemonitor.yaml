{{- with .Values.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "plimsoll.metadata" $ }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "plimsoll.selector" $ | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      # The bytes of a namespace keep that namespace's name, and not Plimsoll's.
      honorLabels: true
      {{- with .cluster }}
      relabelings:
        - action: replace
          targetLabel: cluster
          replacement: {{ quote . }}
      {{- end }}
{{- end }}
{{- end }}
