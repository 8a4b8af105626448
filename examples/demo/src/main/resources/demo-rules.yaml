queues:
  reports:
    max_concurrency: 2
    max_queue_size: 50
    classifiers:
      by_tag: {tag: job=report}
