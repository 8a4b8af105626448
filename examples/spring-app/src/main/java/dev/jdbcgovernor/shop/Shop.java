package dev.jdbcgovernor.shop;

import static java.util.stream.Collectors.toMap;

import dev.jdbcgovernor.spring.QueryQueue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

@Service
class Shop {
  /** How long the carrier's service takes to answer. A sleep stands for the call. */
  private static final int CARRIER_MILLIS = 1000;

  private final Products products;
  private final Orders orders;

  Shop(Products products, Orders orders) {
    this.products = products;
    this.orders = orders;
  }

  /** No classifier matches its statements, so it never waits in a queue. */
  @Transactional
  Order place(NewOrder order) {
    return orders.save(priced(order, products.findById(order.productId()).orElse(null)));
  }

  Product product(int id) {
    return products
        .findById(id)
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }

  /**
   * A common mistake, which no rule here foresees: it calls a slow service inside its transaction,
   * and so keeps an idle connection for that time.
   */
  @Transactional(readOnly = true)
  int deliveryDays(int productId) throws InterruptedException {
    Product product = product(productId);
    Thread.sleep(CARRIER_MILLIS);
    return 2 + product.id % 3;
  }

  /** Its query opens the transaction, so it waits in {@code reports} without a connection. */
  @Transactional(readOnly = true)
  List<Orders.Pair> boughtTogether() {
    return orders.boughtTogether();
  }

  /** Many statements under one slot, which is taken before the transaction opens. */
  @QueryQueue("imports")
  @Transactional
  int importOrders(List<NewOrder> imported) {
    Map<Integer, Product> byId = products.findAll().stream().collect(toMap(p -> p.id, p -> p));
    return orders
        .saveAll(
            imported.stream().map(order -> priced(order, byId.get(order.productId()))).toList())
        .size();
  }

  private static Order priced(NewOrder order, @Nullable Product product) {
    if (product == null) {
      throw new ResponseStatusException(
          HttpStatus.BAD_REQUEST, "There is no product " + order.productId());
    }
    return new Order(order.customerId(), product, order.quantity());
  }
}
