rule_files: [../../../../../deploy/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'plimsoll_storage_member_size_bytes{member="growing"}', values: 1000+10x420}
      - {series: 'plimsoll_storage_member_size_bytes{member="slow"}', values: 1000+1x420}
      - {series: plimsoll_storage_quota_bytes, values: 10000+0x420}
    alert_rule_test:
      - alertname: EtcdQuotaWithinADay
        eval_time: 7h
        exp_alerts:
          - exp_labels: {severity: warning, member: growing}
            exp_annotations:
              summary: etcd member growing will reach its quota within a day.
              description: Run `plimsoll storage --history` to see what is growing.
  - interval: 1m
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
