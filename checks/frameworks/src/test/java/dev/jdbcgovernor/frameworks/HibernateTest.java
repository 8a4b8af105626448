package dev.jdbcgovernor.frameworks;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.cfg.JdbcSettings;
import org.junit.jupiter.api.AfterEach;

class HibernateTest extends FloodContract {
  private SessionFactory sessions;

  @Entity(name = "customers")
  static class Customer {
    @Id int id;
    String name;
  }

  @Entity(name = "orders")
  static class Order {
    @Id int id;
    int total;
  }

  private record HibernateShop(Session session) implements Shop {
    @Override
    public long sumOfOrdersAbove(int id) {
      return session
          .createSelectionQuery("select sum(total) from orders where id > :id", Long.class)
          .setParameter("id", id)
          .getSingleResult();
    }

    @Override
    public String nameOfCustomer(int id) {
      // On PostgreSQL this binds an array, which Hibernate has the connection make.
      return session.findMultiple(Customer.class, List.of(id)).get(0).name;
    }
  }

  @Override
  void start(DataSource dataSource) {
    Configuration configuration =
        new Configuration().addAnnotatedClass(Customer.class).addAnnotatedClass(Order.class);
    configuration.getProperties().put(JdbcSettings.JAKARTA_NON_JTA_DATASOURCE, dataSource);
    sessions = configuration.buildSessionFactory();
  }

  @Override
  <T> T inTransaction(Work<T> work) {
    return sessions.fromTransaction(session -> work.in(new HibernateShop(session)));
  }

  @AfterEach
  void stop() {
    if (sessions != null) {
      sessions.close();
    }
  }
}
