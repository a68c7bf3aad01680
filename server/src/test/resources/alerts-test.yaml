rule_files: [../../../../deploy/alerts.yaml]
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
