CREATE TABLE products (
  id          int PRIMARY KEY,
  name        varchar(100) NOT NULL,
  price_cents int NOT NULL
);

CREATE TABLE orders (
  id          bigint PRIMARY KEY,
  customer_id int NOT NULL,
  product_id  int NOT NULL REFERENCES products,
  quantity    int NOT NULL,
  total_cents bigint NOT NULL,
  placed_at   timestamp with time zone NOT NULL
);

CREATE INDEX orders_by_customer ON orders (customer_id);

CREATE SEQUENCE order_ids START WITH 1000000 INCREMENT BY 500;
