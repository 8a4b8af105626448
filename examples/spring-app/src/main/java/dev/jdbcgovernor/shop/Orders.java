package dev.jdbcgovernor.shop;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.ListCrudRepository;

interface Orders extends ListCrudRepository<Order, Long> {

  /** Two products, and how many customers have bought both. */
  record Pair(int product, int otherProduct, long customers) {}

  /** Slow for a real reason: it pairs each order with every other order of its customer. */
  @Query(
      """
      select a.productId, b.productId, count(distinct a.customerId)
      from ShopOrder a join ShopOrder b on b.customerId = a.customerId and b.productId > a.productId
      group by a.productId, b.productId
      order by 3 desc, 1, 2
      limit 10
      """)
  List<Pair> boughtTogether();
}
