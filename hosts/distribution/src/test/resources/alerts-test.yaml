# What takes hours, and so cannot be shown against a running server.
rule_files: [../../../../../deploy/alerts-etcd.yaml]
tests:
  - name: a trend outlasts the pods that reported it, and two replicas raise one alert
    interval: 1m
    input_series:
      - {series: 'plimsoll_storage_member_size_bytes{pod="old", member="growing"}', values: 1000+10x410 stale}
      - {series: 'plimsoll_storage_member_size_bytes{pod="a", member="growing"}', values: _x410 5100+10x10}
      - {series: 'plimsoll_storage_member_size_bytes{pod="b", member="growing"}', values: _x410 5100+10x10}
      - {series: 'plimsoll_storage_member_size_bytes{pod="a", member="slow"}', values: 1000+1x420}
      - {series: 'plimsoll_storage_quota_bytes{pod="old"}', values: 10000+0x410 stale}
      - {series: 'plimsoll_storage_quota_bytes{pod="a"}', values: _x410 10000+0x10}
      - {series: 'plimsoll_storage_quota_bytes{pod="b"}', values: _x410 10000+0x10}
    alert_rule_test:
      - alertname: EtcdQuotaWithinADay
        eval_time: 7h
        exp_alerts:
          - exp_labels: {severity: warning, member: growing}
            exp_annotations:
              summary: etcd member growing will reach its quota within a day.
              description: Run `plimsoll storage --by writer` to see what is growing.
  - name: a burst is no alert
    interval: 1m
    input_series:
      - {series: 'plimsoll_storage_time_to_quota_seconds{cluster="steady"}', values: 7200+0x30}
      - {series: 'plimsoll_storage_time_to_quota_seconds{cluster="burst"}', values: 600+0x10 900000+0x19}
    alert_rule_test:
      - alertname: EtcdQuotaWithinHours
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: steady}
            exp_annotations:
              summary: etcd will reach its quota in 2h 0m 0s if it goes on growing.
              description: Run `plimsoll storage --by writer`, and then `plimsoll storage waste`.
  - name: an error that has an alert of its own is not raised twice
    interval: 1m
    input_series:
      - {series: 'plimsoll_check_findings{code="StorageAlarm", severity="error"}', values: 1+0x30}
      - {series: 'plimsoll_check_findings{code="TargetMissing", severity="error"}', values: 1+0x30}
      - {series: 'plimsoll_vpa_findings{code="TargetMissing", severity="error"}', values: 1+0x30}
      - {series: 'plimsoll_check_findings{code="QuotaExceeded", severity="error"}', values: 2+0x30}
      - {series: 'plimsoll_vpa_findings{code="QuotaExceeded", severity="error"}', values: 1+0x30}
    alert_rule_test:
      - alertname: PlimsollCheckErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, code: QuotaExceeded}
            exp_annotations: {summary: The cluster has the error QuotaExceeded; run `plimsoll check`.}
  - name: one cluster of a fleet falls silent, and another only loses a replica
    interval: 1m
    input_series:
      - {series: 'plimsoll_report_complete{cluster="silent", pod="a"}', values: 1+0x10 stale}
      - {series: 'plimsoll_report_complete{cluster="fine", pod="a"}', values: 1+0x10 stale}
      - {series: 'plimsoll_report_complete{cluster="fine", pod="b"}', values: 1+0x60}
    alert_rule_test:
      - alertname: PlimsollAbsent
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning, cluster: silent}
            exp_annotations: &absent
              summary: No replica of Plimsoll is being scraped, so its other alerts are silent.
  - name: it was never scraped
    interval: 1m
    alert_rule_test:
      - alertname: PlimsollAbsent
        eval_time: 15m
        exp_alerts: [{exp_labels: {severity: warning}, exp_annotations: *absent}]
