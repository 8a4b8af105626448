INSERT INTO products
SELECT n, 'Product ' || n, 500 + mod(n * 137, 4500)
FROM generate_series(1, 100) AS numbers (n);

-- Spread over 600 customers.
INSERT INTO orders
SELECT n, 1 + mod(n, 600), p.id, 1 + mod(n, 3), (1 + mod(n, 3)) * p.price_cents, current_timestamp
FROM generate_series(1, ${orders}) AS numbers (n)
JOIN products p ON p.id = 1 + mod(mod(n * n, 9973), 100);
