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
