# Rules for a shop: reports are limited, and the archive is slow.
queues:
  reports:
    max_concurrency: 2
    max_queue_size: 20
    queue_timeout_ms: 10000
    classifiers:
      order_scans:
        priority: 60
        command_tag: SELECT
        user_name: zoë
        read_table: [shop.public.orders, order_items]
warehouses:
  etl: {queues: {loads: {max_concurrency: 1, classifiers: {all_inserts: {command_tag: INSERT}}}}}
tables:
  "archive.*": {storage_mode: cold}
statistics:
  analyze_scale_factor: 0.25
