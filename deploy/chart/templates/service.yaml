apiVersion: v1
kind: Service
{{ include "plimsoll.metadata" . }}
spec:
  selector:
    {{- include "plimsoll.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
    {{- if .Values.stream.enabled }}
    - name: broker
      port: 45000
      targetPort: broker
    {{- end }}
    {{- if eq .Values.page.access "service" }}
    - name: http
      port: 8090
      targetPort: http
    {{- end }}
