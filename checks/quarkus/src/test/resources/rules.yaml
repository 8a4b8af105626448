queues:
  reports:
    max_concurrency: 0
    max_queue_size: 0
    classifiers:
      order_scans: {read_table: orders}
