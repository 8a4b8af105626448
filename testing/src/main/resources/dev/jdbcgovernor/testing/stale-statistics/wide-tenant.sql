-- As new-tenant.sql, on tables that are wide enough to get a column list.
-- @setup
DROP TABLE IF EXISTS w_orders, w_payments;
CREATE TABLE w_orders (tenant_id int, order_no int, amount int, c1 int, c2 int, c3 int, c4 int, c5 int, c6 int, c7 int, c8 int, c9 int);
CREATE TABLE w_payments (tenant_id int, order_no int, paid int, c1 int, c2 int, c3 int, c4 int, c5 int, c6 int, c7 int, c8 int, c9 int);
INSERT INTO w_orders SELECT g % 20, g, g % 500, g, g, g, g, g, g, g, g, g FROM generate_series(1, 100000) g;
INSERT INTO w_payments SELECT g % 20, g, g % 500, g, g, g, g, g, g, g, g, g FROM generate_series(1, 100000) g;
CREATE INDEX ON w_orders (tenant_id);
CREATE INDEX ON w_payments (tenant_id);
SELECT pg_stat_force_next_flush();
ANALYZE w_orders, w_payments;
-- @load
INSERT INTO w_orders SELECT 99, g, g % 500 FROM generate_series(1, 6000) g;
INSERT INTO w_payments SELECT 99, g, g % 500 FROM generate_series(1, 6000) g;
-- @analyze
ANALYZE w_orders (tenant_id, order_no, amount);
ANALYZE w_payments (tenant_id, order_no, paid);
-- @query
SELECT count(*), sum(o.amount - p.paid) FROM w_orders o JOIN w_payments p ON p.order_no = o.order_no WHERE o.tenant_id = 99 AND p.tenant_id = 99;
-- @teardown
DROP TABLE w_orders, w_payments;
