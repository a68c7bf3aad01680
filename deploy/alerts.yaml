# Prometheus' rules for plimsoll.yaml. A server that reads etcd takes alerts-etcd.yaml instead.
# deploy/render writes this from the chart. See docs/deployment.md.
groups:
  - name: plimsoll
    rules:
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
