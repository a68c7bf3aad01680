{{- if .Values.prometheusRule.enabled }}
{{- /*
Every rule aggregates by $by, which leaves out the labels that tell replicas apart. Beside the
chart's own ServiceMonitor it reads only this release's series, since another may have other features.
*/}}
{{- $by := "cluster, job, namespace" }}
{{- $own := list }}
{{- if .Values.serviceMonitor.enabled }}
  {{- $own = list (printf "job=%q" (include "plimsoll.name" .)) (printf "namespace=%q" .Release.Namespace) }}
{{- end }}
{{- $all := ternary (join ", " $own | printf "{%s}") "" .Values.serviceMonitor.enabled }}
{{- $errors := append $own `severity="error"` | join ", " | printf "{%s}" }}
{{- $storage := include "plimsoll.storage" . }}
{{- $quota := or (eq $storage "etcd") (and $storage .Values.storage.quotaBytes) }}

{{- /* The series that the rules below, and the dashboard, rest on. */}}
{{- $needed := dict }}
{{- range $report, $feature := dict "check" "check" "capacity" "nodes" "nodes" "nodes" "storage" "storage" "vpa audit" "vpa" }}
  {{- if (get $.Values $feature).enabled }}
    {{- $_ := set $needed $report (append $own (printf "report=%q" $report) | join ", " | printf "plimsoll_report_complete{%s} == 1") }}
  {{- end }}
{{- end }}
{{- if $quota }}
  {{- $_ := set $needed "the quota of etcd" (print "plimsoll_storage_quota_bytes" $all) }}
  {{- $_ := set $needed "the size of etcd" (print "plimsoll_storage_member_size_bytes" $all) }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "plimsoll.metadata" . }}
    {{- with .Values.prometheusRule.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: plimsoll
      rules:
        {{- if $quota }}
        - alert: EtcdQuotaWithinADay
          expr: >-
            predict_linear(max by ({{ $by }}, member) (plimsoll_storage_member_size_bytes{{ $all }})[6h:], 86400)
            > ignoring (member) group_left max by ({{ $by }}) (plimsoll_storage_quota_bytes{{ $all }})
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: etcd member {{`{{ $labels.member }}`}} will reach its quota within a day.
            description: Run `plimsoll storage --by writer` to see what is growing.
        - alert: EtcdQuotaWithinHours
          expr: min by ({{ $by }}) (plimsoll_storage_time_to_quota_seconds{{ $all }}) < 4 * 3600
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: etcd will reach its quota in {{`{{ $value | humanizeDuration }}`}} if it goes on growing.
            description: Run `plimsoll storage --by writer`, and then `plimsoll storage waste`.
        - alert: EtcdNearQuota
          expr: >-
            max by ({{ $by }}, member) (plimsoll_storage_member_size_bytes{{ $all }}
            / ignoring (member) group_left plimsoll_storage_quota_bytes{{ $all }}) > 0.9
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: etcd member {{`{{ $labels.member }}`}} is past 90% of its quota.
            description: Follow the advice of `plimsoll storage`, and run `plimsoll storage waste`.
        {{- end }}
        {{- if eq $storage "etcd" }}
        - alert: EtcdAlarm
          expr: max by ({{ $by }}, alarm) (plimsoll_storage_alarm{{ $all }}) == 1
          labels: {severity: critical}
          annotations:
            summary: etcd has raised {{`{{ $labels.alarm }}`}}.
            description: Follow the advice of `plimsoll storage`, in its order.
        {{- end }}
        {{- if .Values.check.enabled }}
        - alert: PlimsollCheckErrors
          expr: >-
            max by ({{ $by }}, code) (plimsoll_check_findings{{ append $own `severity="error", code!="StorageAlarm"` | join ", " | printf "{%s}" }})
            {{- if .Values.vpa.enabled }}
            unless max by ({{ $by }}, code) (plimsoll_check_findings{{ $errors }} <= plimsoll_vpa_findings)
            {{- end }}
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The cluster has the error {{`{{ $labels.code }}`}}; run `plimsoll check`.
        {{- end }}
        {{- if .Values.vpa.enabled }}
        - alert: VpaBroken
          expr: max by ({{ $by }}, code) (plimsoll_vpa_findings{{ $errors }}) > 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: Some VPAs have the error {{`{{ $labels.code }}`}}; run `plimsoll vpa audit -A`.
        {{- end }}
        - alert: PlimsollSourceBehind
          expr: min by ({{ $by }}, source) (plimsoll_source_synced{{ $all }}) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Plimsoll's picture of {{`{{ $labels.source }}`}} is not current.
            description: /api/v1/status says why.
        {{- range $what, $series := $needed }}
        - alert: PlimsollSeriesMissing
          expr: >-
            group by ({{ $by }}) (plimsoll_report_complete{{ $all }})
            unless group by ({{ $by }}) ({{ $series }})
          for: 15m
          labels: {severity: warning, series: {{ $what }}}
          annotations:
            summary: No replica has whole and current series for {{ $what }}, so its alerts may stay silent.
        {{- end }}
        {{- $present := ternary "plimsoll_report_complete" "plimsoll_source_synced" (gt (len $needed) 0) }}
        - alert: PlimsollAbsent
          expr: >-
            group by ({{ $by }}) (last_over_time({{ $present }}{{ $all }}[1d]))
            unless group by ({{ $by }}) ({{ $present }}{{ $all }})
            or absent_over_time({{ $present }}{{ $all }}[1d])
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: No replica of Plimsoll is being scraped, so its other alerts are silent.
{{- end }}
