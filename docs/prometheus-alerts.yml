# Alerts for JDBC Governor. Add this file to rule_files, and fit the thresholds to your application.
groups:
  - name: jdbc-governor
    rules:
      - alert: GovernorPoolExhausted
        expr: governor_pool_waiting > 0 and governor_pool_active >= governor_pool_size
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Pool {{ $labels.name }} on {{ $labels.instance }} is exhausted, and {{ $value }} threads wait"
          description: The top row of the governor's console shows who holds the connections.

      - alert: GovernorPoolWaitsAreLong
        expr: rate(governor_pool_wait_seconds_sum[2m]) / rate(governor_pool_wait_seconds_count[2m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Borrows wait {{ $value | humanizeDuration }} on average for pool {{ $labels.name }} on {{ $labels.instance }}"
          description: The pool gate holds a heavy caller back. The governor's console shows which one.

      - alert: GovernorBorrowsFail
        expr: rate(governor_pool_refusals_total[2m]) > 0.1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Borrows from pool {{ $labels.name }} on {{ $labels.instance }} fail: {{ $labels.reason }}"
          description: The governor's console shows who holds the connections, and who waits.

      - alert: GovernorQueueRefuses
        expr: sum by (job, queue, reason) (rate(governor_queue_refusals_total{reason!="cancelled", reason!="cleared"}[2m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Queue {{ $labels.queue }} of {{ $labels.job }} refuses statements: {{ $labels.reason }}"
          description: The query log shows their callers. Raise the queue's limit only if the database has room.

      - alert: GovernorRulesBroken
        expr: governor_rules_broken > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The latest rules cannot be used on {{ $labels.instance }}"
          description: The last good rules stay in force, but a restart may fail. The log names the line that is wrong.

      - alert: GovernorOutOfFleet
        expr: governor_fleet_joined == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the Redis of its fleet"
          description: It keeps to its own share of each limit until Redis is back.

      - alert: GovernorAnalyzeFails
        expr: increase(governor_analyze_runs_total{outcome="failed"}[1h]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "ANALYZE keeps failing on {{ $labels.instance }}"
          description: The view governor.analyze_log names the table and the error's code.
