{{- $secrets := include "plimsoll.secrets" . | fromYaml }}
{{- $image := .Values.image }}
apiVersion: apps/v1
kind: Deployment
{{ include "plimsoll.metadata" . }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "plimsoll.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "plimsoll.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "plimsoll.name" . }}
      # The Service's variables would start with PLIMSOLL_, as settings do.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        {{- with .Values.runAsUser }}
        runAsUser: {{ int64 . }}
        runAsGroup: {{ int64 . }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "plimsoll.selector" . | nindent 14 }}
      {{- range $field, $value := dict "affinity" .Values.affinity "imagePullSecrets" $image.pullSecrets "initContainers" .Values.plugins.initContainers "nodeSelector" .Values.nodeSelector "priorityClassName" .Values.priorityClassName "tolerations" .Values.tolerations }}
        {{- if $value }}
          {{- dict $field $value | toYaml | nindent 6 }}
        {{- end }}
      {{- end }}
      containers:
        - name: plimsoll
          {{- if $image.digest }}
          image: {{ print $image.repository "@" $image.digest | quote }}
          {{- else }}
          image: {{ print $image.repository ":" ($image.tag | default .Chart.AppVersion) | quote }}
          {{- end }}
          imagePullPolicy: {{ $image.pullPolicy }}
          args:
            {{- include "plimsoll.arguments" . | nindent 12 }}
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
            {{- if .Values.stream.enabled }}
            - name: broker
              containerPort: 45000
            {{- end }}
            {{- if eq .Values.page.access "service" }}
            - name: http
              containerPort: 8090
            {{- end }}
          startupProbe:
            httpGet:
              path: /healthz
              port: health
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      {{- if or $secrets .Values.plugins.volume }}
          volumeMounts:
            {{- range $volume, $_ := $secrets }}
            - name: {{ $volume }}
              mountPath: /etc/plimsoll/{{ $volume }}
              readOnly: true
            {{- end }}
            {{- if .Values.plugins.volume }}
            - name: plugins
              mountPath: /etc/plimsoll/plugins
              readOnly: true
            {{- end }}
      volumes:
        {{- range $volume, $secret := $secrets }}
        - name: {{ $volume }}
          secret:
            secretName: {{ quote $secret }}
        {{- end }}
        {{- with .Values.plugins.volume }}
        - name: plugins
          {{- toYaml . | nindent 10 }}
        {{- end }}
      {{- end }}
