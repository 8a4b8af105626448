package dev.jdbcgovernor.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity(name = "ShopOrder")
@Table(name = "orders")
class Order {
  @Id
  @GeneratedValue(generator = "order_ids")
  @SequenceGenerator(name = "order_ids", allocationSize = 500)
  long id;

  int customerId;
  int productId;
  int quantity;
  long totalCents;
  Instant placedAt = Instant.now();

  Order() {}

  Order(int customerId, Product product, int quantity) {
    this.customerId = customerId;
    this.productId = product.id;
    this.quantity = quantity;
    this.totalCents = (long) quantity * product.priceCents;
  }
}
