# Prometheus' rules for a server that reads etcd too, in place of alerts.yaml.
# deploy/render writes this from the chart. See docs/deployment.md.
groups:
  - name: plimsoll
    rules:
      - alert: EtcdQuotaWithinADay
        expr: >-
          predict_linear(max by (cluster, job, namespace, member) (plimsoll_storage_member_size_bytes)[6h:], 86400)
          > ignoring (member) group_left max by (cluster, job, namespace) (plimsoll_storage_quota_bytes)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: etcd member {{ $labels.member }} will reach its quota within a day.
          description: Run `plimsoll storage --by writer` to see what is growing.
      - alert: EtcdQuotaWithinHours
        expr: min by (cluster, job, namespace) (plimsoll_storage_time_to_quota_seconds) < 4 * 3600
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: etcd will reach its quota in {{ $value | humanizeDuration }} if it goes on growing.
          description: Run `plimsoll storage --by writer`, and then `plimsoll storage waste`.
      - alert: EtcdNearQuota
        expr: >-
          max by (cluster, job, namespace, member) (plimsoll_storage_member_size_bytes
          / ignoring (member) group_left plimsoll_storage_quota_bytes) > 0.9
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: etcd member {{ $labels.member }} is past 90% of its quota.
          description: Follow the advice of `plimsoll storage`, and run `plimsoll storage waste`.
      - alert: EtcdAlarm
        expr: max by (cluster, job, namespace, alarm) (plimsoll_storage_alarm) == 1
        labels: {severity: critical}
        annotations:
          summary: etcd has raised {{ $labels.alarm }}.
          description: Follow the advice of `plimsoll storage`, in its order.
      - alert: PlimsollCheckErrors
        expr: >-
          max by (cluster, job, namespace, code) (plimsoll_check_findings{severity="error", code!="StorageAlarm"})
          unless max by (cluster, job, namespace, code) (plimsoll_check_findings{severity="error"} <= plimsoll_vpa_findings)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The cluster has the error {{ $labels.code }}; run `plimsoll check`.
      - alert: VpaBroken
        expr: max by (cluster, job, namespace, code) (plimsoll_vpa_findings{severity="error"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Some VPAs have the error {{ $labels.code }}; run `plimsoll vpa audit -A`.
      - alert: PlimsollSourceBehind
        expr: min by (cluster, job, namespace, source) (plimsoll_source_synced) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Plimsoll's picture of {{ $labels.source }} is not current.
          description: /api/v1/status says why.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_report_complete{report="capacity"} == 1)
        for: 15m
        labels: {severity: warning, series: capacity}
        annotations:
          summary: No replica has whole and current series for capacity, so its alerts may stay silent.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_report_complete{report="check"} == 1)
        for: 15m
        labels: {severity: warning, series: check}
        annotations:
          summary: No replica has whole and current series for check, so its alerts may stay silent.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_report_complete{report="nodes"} == 1)
        for: 15m
        labels: {severity: warning, series: nodes}
        annotations:
          summary: No replica has whole and current series for nodes, so its alerts may stay silent.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_report_complete{report="storage"} == 1)
        for: 15m
        labels: {severity: warning, series: storage}
        annotations:
          summary: No replica has whole and current series for storage, so its alerts may stay silent.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_storage_quota_bytes)
        for: 15m
        labels: {severity: warning, series: the quota of etcd}
        annotations:
          summary: No replica has whole and current series for the quota of etcd, so its alerts may stay silent.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_storage_member_size_bytes)
        for: 15m
        labels: {severity: warning, series: the size of etcd}
        annotations:
          summary: No replica has whole and current series for the size of etcd, so its alerts may stay silent.
      - alert: PlimsollSeriesMissing
        expr: >-
          group by (cluster, job, namespace) (plimsoll_report_complete)
          unless group by (cluster, job, namespace) (plimsoll_report_complete{report="vpa audit"} == 1)
        for: 15m
        labels: {severity: warning, series: vpa audit}
        annotations:
          summary: No replica has whole and current series for vpa audit, so its alerts may stay silent.
      - alert: PlimsollAbsent
        expr: >-
          group by (cluster, job, namespace) (last_over_time(plimsoll_report_complete[1d]))
          unless group by (cluster, job, namespace) (plimsoll_report_complete)
          or absent_over_time(plimsoll_report_complete[1d])
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No replica of Plimsoll is being scraped, so its other alerts are silent.
