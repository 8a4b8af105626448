spring:
  application.name: shop
  datasource:
    # H2 would answer a repeated report from its cache.
    url: jdbc:h2:mem:shop;DB_CLOSE_ON_EXIT=FALSE;OPTIMIZE_REUSE_RESULTS=0
    username: sa
    hikari.maximum-pool-size: 10
  flyway.placeholders.orders: 12000
  jpa:
    # Otherwise a request would keep its connection from its first statement to its end.
    open-in-view: false
    hibernate.ddl-auto: validate
    properties.hibernate.jdbc.batch_size: 500
  jackson.factory.constraints.read.max-document-length: 4000000
  mvc.problemdetails.enabled: true

# The pool is protected without these rules. They add hard limits.
governor:
  queues:
    reports:
      max_concurrency: 1
      max_queue_size: 20
      classifiers:
        by_route: {tag: route=/reports/*}
    imports:
      max_concurrency: 1
      max_queue_size: 2

# The shop has no login, so it listens on this machine alone.
server.address: 127.0.0.1

management.endpoints.web.exposure.include: health, metrics, governor
