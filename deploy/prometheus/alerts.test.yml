# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a service that is busy but well raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="wye", instance="a"}', values: 1x30}
      - {series: 'up{job="wye", instance="b"}', values: 0x30}
      - {series: wye_store_up, values: 1x10 0 1x20}
      - {series: wye_broker_up, values: 1x30}
      - {series: wye_archive_up, values: 1x10 0 1x20}
      - {series: wye_archive_backlog, values: 0x4 5 2 7 3 3 9 1 4 6 2 4 3 5 2 6 4 1 8 3 5 2 4 7 1 3 5}
      - {series: 'wye_worker_up{queue="archive"}', values: 1x30}
      - {series: wye_heartbeat_age_seconds, values: 0.3x30}
      - {series: 'wye_worker_up{queue="think"}', values: 1x30}
      - {series: wye_store_memory_ratio, values: 0.7x30}
      - {series: wye_disk_low, values: 0x30}
      - {series: wye_keys_usable, values: 1x30}
      - {series: wye_backup_age_seconds, values: 600000x30}
      - {series: wye_projection_lag_seconds, values: 1x30}
      - {series: wye_oldest_owed_move_seconds, values: 4x30}
      - {series: wye_feed_lag_seconds, values: 1x30}
      - {series: wye_feed_set_aside, values: 0x30}
      - {series: 'wye_queue_wait_seconds_bucket{queue="analyse", le="30.0"}', values: 0x30}
      - {series: 'wye_queue_wait_seconds_bucket{queue="analyse", le="+Inf"}', values: 0+5x30}
      - {series: 'wye_request_seconds_bucket{route="act", le="0.1"}', values: 0+1000x30}
      - {series: 'wye_request_seconds_bucket{route="act", le="1.0"}', values: 0+1005x30}
      - {series: 'wye_request_seconds_bucket{route="act", le="+Inf"}', values: 0+1005x30}
      - {series: 'wye_request_seconds_count{route="act", status="200"}', values: 0+1000x30}
      - {series: 'wye_request_seconds_count{route="act", status="422"}', values: 0+500x30}
      - {series: 'wye_request_seconds_count{route="act", status="503"}', values: 0+5x30}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="wye"}', values: 0x30}
      - {series: wye_store_up, values: 0x30}
      - {series: wye_broker_up, values: 0x30}
      - {series: wye_archive_up, values: 0x30}
      - {series: wye_archive_backlog, values: 0+20x30}
      - {series: wye_heartbeat_age_seconds, values: 0+60x30}
      - {series: 'wye_worker_up{queue="think"}', values: 0x30}
      - {series: 'wye_worker_up{queue="tend"}', values: 1x30}
      - {series: wye_store_memory_ratio, values: 0.85x30}
      - {series: wye_disk_low, values: 1x30}
      - {series: wye_keys_usable, values: 0x30}
      - {series: wye_backup_age_seconds, values: 700000x30}
      - {series: wye_projection_lag_seconds, values: 8x30}
      - {series: wye_oldest_owed_move_seconds, values: 45x30}
      - {series: wye_feed_lag_seconds, values: 90x30}
      - {series: wye_feed_set_aside, values: 1x30}
      - {series: 'wye_queue_wait_seconds_bucket{queue="tend", le="10.0"}', values: 0+80x30}
      - {series: 'wye_queue_wait_seconds_bucket{queue="tend", le="30.0"}', values: 0+100x30}
      - {series: 'wye_queue_wait_seconds_bucket{queue="tend", le="+Inf"}', values: 0+100x30}
      - {series: 'wye_request_seconds_bucket{route="act", le="0.25"}', values: 0+950x30}
      - {series: 'wye_request_seconds_bucket{route="act", le="1.0"}', values: 0+1000x30}
      - {series: 'wye_request_seconds_bucket{route="act", le="+Inf"}', values: 0+1000x30}
      - {series: 'wye_request_seconds_count{route="act", status="200"}', values: 0+980x30}
      - {series: 'wye_request_seconds_count{route="act", status="503"}', values: 0+20x30}
      - {series: 'wye_request_seconds_count{route="get_health", status="200"}', values: 0+5000x30}
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WyeDown"}', value: 1}
          - {labels: '{alertname="WyeStoreDown"}', value: 1}
          - {labels: '{alertname="WyeBrokerDown"}', value: 1}
          - {labels: '{alertname="WyeClocksStopped"}', value: 1}
          - {labels: '{alertname="WyeWorkerDown", queue="think"}', value: 1}
          - {labels: '{alertname="WyeStoreNearlyFull"}', value: 1}
          - {labels: '{alertname="WyeDiskNearlyFull"}', value: 1}
          - {labels: '{alertname="WyeKeysUnusable"}', value: 1}
          - {labels: '{alertname="WyeBackupOld"}', value: 1}
          - {labels: '{alertname="WyeProjectionLag"}', value: 1}
          - {labels: '{alertname="WyeAiLate"}', value: 1}
          - {labels: '{alertname="WyeFeedLag"}', value: 1}
          - {labels: '{alertname="WyeFeedSetAside"}', value: 1}
          - {labels: '{alertname="WyeQueueSlow", queue="tend"}', value: 1}
          - {labels: '{alertname="WyeActionsSlow"}', value: 1}
          - {labels: '{alertname="WyeErrors"}', value: 1}
          - {labels: '{alertname="WyeArchiveDown"}', value: 1}
          - {labels: '{alertname="WyeArchiveBacklog"}', value: 1}

  - name: a server with no archive needs no archive worker
    interval: 1m
    input_series:
      - {series: 'up{job="wye"}', values: 1x30}
      - {series: 'wye_worker_up{queue="archive"}', values: 0x30}
      - {series: wye_archive_backlog, values: 0x30}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: a server with an archive needs its worker, and a small backlog that stays is noticed
    interval: 1m
    input_series:
      - {series: 'up{job="wye"}', values: 1x30}
      - {series: wye_archive_up, values: 1x30}
      - {series: 'wye_worker_up{queue="archive"}', values: 0x30}
      - {series: wye_archive_backlog, values: 0x9 3x20}
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WyeWorkerDown", queue="archive"}', value: 1}
          - {labels: '{alertname="WyeArchiveBacklog"}', value: 1}

  - name: a long migration raises nothing while it gets on
    interval: 1m
    input_series:
      - {series: 'up{job="wye"}', values: 1x60}
      - {series: wye_archive_up, values: 1x60}
      - {series: wye_archive_backlog, values: 0x14 1000000-20000x45}
      - {series: 'wye_queue_wait_seconds_bucket{queue="archive", le="30.0"}', values: 0x60}
      - {series: 'wye_queue_wait_seconds_bucket{queue="archive", le="+Inf"}', values: 0+5x60}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[60m])', eval_time: 60m, exp_samples: []}
