CREATE TABLE orders (id int);
INSERT INTO orders VALUES (1), (2);
UPDATE orders SET id = id + 1;
