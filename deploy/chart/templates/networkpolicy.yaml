{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "plimsoll.metadata" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "plimsoll.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports:
        - port: 8081
    {{- /* A rule without peers admits everybody, so these two must have some. */}}
    {{- if .Values.stream.enabled }}
    - ports:
        - port: 45000
      from: {{- .Values.stream.from | default nil | required "stream.enabled needs peers in stream.from" | toYaml | nindent 8 }}
    {{- end }}
    {{- if eq .Values.page.access "service" }}
    - ports:
        - port: 8090
      from: {{- .Values.page.from | default nil | required "page.access service needs peers in page.from" | toYaml | nindent 8 }}
    {{- end }}
{{- end }}
