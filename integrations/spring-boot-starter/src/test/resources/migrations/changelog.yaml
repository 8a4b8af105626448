databaseChangeLog:
  - changeSet:
      id: orders
      author: tests
      changes:
        - sqlFile: {path: migrations/V1__orders.sql}
