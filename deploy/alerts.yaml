groups:
  - name: plimsoll
    rules:
      - alert: EtcdQuotaWithinADay
        expr: >-
          predict_linear(plimsoll_storage_member_size_bytes[6h], 86400)
          > ignoring (member) group_left plimsoll_storage_quota_bytes
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: etcd member {{ $labels.member }} will reach its quota within a day.
          description: Run `plimsoll storage --history` to see what is growing.
      - alert: EtcdQuotaWithinHours
        expr: plimsoll_storage_time_to_quota_seconds < 4 * 3600
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: etcd will reach its quota in {{ $value | humanizeDuration }} if it goes on growing.
          description: Run `plimsoll storage --by writer`, and then `plimsoll storage waste`.
      - alert: EtcdNearQuota
        expr: >-
          plimsoll_storage_member_size_bytes
          / ignoring (member) group_left plimsoll_storage_quota_bytes > 0.9
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: etcd member {{ $labels.member }} is past 90% of its quota.
      - alert: EtcdAlarm
        expr: plimsoll_storage_alarm == 1
        labels: {severity: critical}
        annotations:
          summary: etcd has raised {{ $labels.alarm }}.
      - alert: VpaBroken
        expr: plimsoll_vpa_findings{severity="error"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Some VPAs have the error {{ $labels.code }}; run `plimsoll vpa audit -A`.
      - alert: PlimsollSourceBehind
        expr: plimsoll_source_synced == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Plimsoll's picture of {{ $labels.source }} is not current.
