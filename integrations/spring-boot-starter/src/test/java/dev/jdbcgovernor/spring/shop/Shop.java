package dev.jdbcgovernor.spring.shop;

import dev.jdbcgovernor.spring.QueryQueue;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.query.Param;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** The service of {@link dev.jdbcgovernor.testing.ReportFlood}'s shop. */
@AutoConfigurationPackage
@EnableJpaRepositories(considerNestedRepositories = true)
@Transactional(readOnly = true)
public class Shop {
  private final Customers customers;
  private final Orders orders;
  private final JdbcTemplate jdbc;

  @Entity(name = "customers")
  public static class Customer {
    @Id int id;
    String name;
  }

  @Entity(name = "orders")
  public static class Order {
    @Id int id;
    int total;
  }

  public interface Customers extends JpaRepository<Customer, Integer> {}

  public interface Orders extends JpaRepository<Order, Integer> {
    @Query("select sum(total) from orders where id > :id")
    long sumAbove(@Param("id") int id);
  }

  public Shop(Customers customers, Orders orders, JdbcTemplate jdbc) {
    this.customers = customers;
    this.orders = orders;
    this.jdbc = jdbc;
  }

  public String lookUp() {
    return customers.findById(1).get().name;
  }

  /** Its UPDATE runs in the flush at commit. */
  @Transactional
  public void rename() {
    customers.findById(1).get().name += "a";
  }

  public long reportByJpa() {
    return orders.sumAbove(0);
  }

  /** Its first statement pins the connection, with which the second would wait. */
  @QueryQueue("reports")
  public long export() {
    return lookUp().equals("Ann") ? reportByJpa() + reportByJdbc() - reportByJpa() : 0;
  }

  public long reportByJdbc() {
    return jdbc.queryForObject("SELECT sum(total) FROM orders WHERE id > ?", Long.class, 0);
  }
}
