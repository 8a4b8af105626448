package dev.jdbcgovernor.frameworks;

import javax.sql.DataSource;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

class MyBatisTest extends FloodContract {
  private SqlSessionFactory sessions;

  interface ShopMapper extends Shop {
    @Override
    @Select("SELECT sum(total) FROM orders WHERE id > #{id}")
    long sumOfOrdersAbove(int id);

    @Override
    @Select("SELECT name FROM customers WHERE id = #{id}")
    String nameOfCustomer(int id);
  }

  @Override
  void start(DataSource dataSource) {
    Configuration configuration =
        new Configuration(new Environment("shop", new JdbcTransactionFactory(), dataSource));
    configuration.addMapper(ShopMapper.class);
    sessions = new SqlSessionFactoryBuilder().build(configuration);
  }

  @Override
  <T> T inTransaction(Work<T> work) {
    try (SqlSession session = sessions.openSession()) {
      T result = work.in(session.getMapper(ShopMapper.class));
      session.commit(true);
      return result;
    }
  }
}
