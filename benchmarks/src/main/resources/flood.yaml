queues:
  reports:
    max_concurrency: 2
    classifiers:
      order_scans: {command_tag: SELECT, read_table: orders}
