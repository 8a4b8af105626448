package dev.jdbcgovernor.shop;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
  record Placed(long id, long totalCents) {}

  record Offer(String name, int priceCents) {}

  record Delivery(int days) {}

  record Imported(int orders) {}

  private final Shop shop;

  ShopController(Shop shop) {
    this.shop = shop;
  }

  @PostMapping("/orders")
  @ResponseStatus(HttpStatus.CREATED)
  Placed place(@RequestBody @Valid NewOrder order) {
    Order placed = shop.place(order);
    return new Placed(placed.id, placed.totalCents);
  }

  @GetMapping("/products/{id}")
  Offer product(@PathVariable int id) {
    Product product = shop.product(id);
    return new Offer(product.name, product.priceCents);
  }

  @GetMapping("/products/{id}/delivery")
  Delivery delivery(@PathVariable int id) throws InterruptedException {
    return new Delivery(shop.deliveryDays(id));
  }

  @GetMapping("/reports/bought-together")
  List<Orders.Pair> boughtTogether() {
    return shop.boughtTogether();
  }

  @PostMapping("/imports")
  @ResponseStatus(HttpStatus.CREATED)
  Imported importOrders(@RequestBody @Size(max = 20_000) List<@NotNull @Valid NewOrder> orders) {
    return new Imported(shop.importOrders(orders));
  }
}
