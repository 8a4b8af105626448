queues:
  accounts:
    max_concurrency: 2
    classifiers:
      reads: {read_table: accounts}
      writes: {write_table: accounts}
