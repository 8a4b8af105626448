package dev.jdbcgovernor.frameworks;

import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

class JooqTest extends FloodContract {
  private static final Field<Integer> ID = field(name("id"), Integer.class);

  private DSLContext jooq;

  private record JooqShop(DSLContext sql) implements Shop {
    @Override
    public long sumOfOrdersAbove(int id) {
      return sql.select(sum(field(name("total"), Integer.class)))
          .from(table(name("orders")))
          .where(ID.gt(id))
          .fetchSingleInto(Long.class);
    }

    @Override
    public String nameOfCustomer(int id) {
      return sql.select(field(name("name")))
          .from(table(name("customers")))
          .where(ID.eq(id))
          .fetchSingleInto(String.class);
    }
  }

  @Override
  void start(DataSource dataSource) {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
    jooq = DSL.using(dataSource, SQLDialect.POSTGRES);
  }

  @Override
  <T> T inTransaction(Work<T> work) {
    return jooq.transactionResult(transaction -> work.in(new JooqShop(transaction.dsl())));
  }
}
