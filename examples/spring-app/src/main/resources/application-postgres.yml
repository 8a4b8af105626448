# Flyway creates the shop's tables in a schema of their own.
spring:
  datasource:
    url: ${SHOP_DB_URL:jdbc:postgresql://127.0.0.1:5432/shop}
    username: ${SHOP_DB_USER:shop}
    password: ${SHOP_DB_PASSWORD:}
    hikari.schema: governor_shop
  flyway:
    schemas: governor_shop
    # It takes more rows to keep this server busy.
    placeholders.orders: 24000
