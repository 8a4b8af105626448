queues:
  items:
    max_concurrency: 2
    classifiers:
      reads: {read_table: items}
      writes: {write_table: items}
