# Every query process reports the same numbers, so these take maxima and ratios, and never add them up.
groups:
  - name: wye
    rules:
      - alert: WyeDown
        expr: absent(up{job="wye"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations: {summary: No query process answers.}

      - alert: WyeStoreDown
        expr: max(wye_store_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: The store cannot be reached.}

      - alert: WyeBrokerDown
        expr: max(wye_broker_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The broker cannot be reached, so no worker gets work and no rate is limited."}

      - alert: WyeArchiveDown
        expr: max(wye_archive_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The archive cannot be used. Play goes on, but past matches cannot be read."}

      - alert: WyeClocksStopped
        expr: min(wye_heartbeat_age_seconds) > 5
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The command API, a project worker or part of the store is down."}

      # Only a server with an archive reports wye_archive_up, and only it needs that worker.
      - alert: WyeWorkerDown
        expr: max by (queue) (wye_worker_up{queue!="archive"} or (wye_worker_up and on () wye_archive_up)) == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No {{ $labels.queue }} worker is running."}

      - alert: WyeStoreNearlyFull
        expr: max(wye_store_memory_ratio) > 0.8
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Give the store more memory. Once it is full, every command is refused."}

      - alert: WyeDiskNearlyFull
        expr: max(wye_disk_low) == 1
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Make room on the data's disk. Once it is full, the store stops."}

      - alert: WyeKeysUnusable
        expr: min(wye_keys_usable) == 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "The key file is lost or damaged, so there are no records or backups. See `wye status`."}

      - alert: WyeBackupOld
        expr: min(wye_backup_age_seconds) > 8 * 86400
        labels: {severity: warning}
        annotations: {summary: The last good backup is over a week old.}

      - alert: WyeProjectionLag
        expr: max(wye_projection_lag_seconds) > 5
        for: 2m
        labels: {severity: warning}
        annotations: {summary: Streams and lists are behind. Add project workers.}

      - alert: WyeAiLate
        expr: max(wye_oldest_owed_move_seconds) > 30
        for: 2m
        labels: {severity: warning}
        annotations: {summary: Players are waiting for the AI. Add think workers.}

      - alert: WyeFeedLag
        expr: max(wye_feed_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Work that follows from matches is behind. Look at the tend workers.}

      - alert: WyeFeedSetAside
        expr: max(wye_feed_set_aside) > 0
        labels: {severity: warning}
        annotations: {summary: "Work on a match keeps failing. `wye audit` names it, and `wye rebuild` tries again."}

      # The wait is longer than the offset, so that the jump at the start of a migration does not count.
      - alert: WyeArchiveBacklog
        expr: max(wye_archive_backlog) > 0 and max(wye_archive_backlog) >= max(wye_archive_backlog offset 10m)
        for: 15m
        labels: {severity: warning}
        annotations: {summary: Finished matches are not leaving the store. Look at the archive worker and the database.}

      # Analyses are expected to wait, and the archive has the alert above.
      - alert: WyeQueueSlow
        expr: >
          histogram_quantile(0.9,
            sum by (queue, le) (rate(wye_queue_wait_seconds_bucket{queue!~"analyse|archive"}[5m]))) > 10
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "A tenth of {{ $labels.queue }} tasks wait over 10 seconds."}

      - alert: WyeActionsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(wye_request_seconds_bucket{route="act"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations: {summary: One action in a hundred takes over 250 ms. Look at the store's disk.}

      - alert: WyeErrors
        expr: >
          sum(rate(wye_request_seconds_count{status=~"5..", route!="get_readiness"}[5m]))
            / sum(rate(wye_request_seconds_count{route!~"get_(health|readiness|metrics)"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations: {summary: Over 1% of requests fail.}
