queues:
  reports:
    max_concurrency: 2
    queue_timeout_ms: -1
    classifiers:
      order_scans: {read_table: orders}
