package dev.jdbcgovernor.spring;

import java.util.List;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;

/**
 * Translates a refusal that Hibernate meets in the flush at commit. The transaction manager asks
 * only the JPA dialect there, and never the {@link RefusalTranslator} bean.
 */
final class JpaCommitRefusals implements BeanPostProcessor {
  /** The dialect has no getter. These are the paths of its field in Spring 6 and in Spring 7. */
  private static final List<String> TRANSLATOR_FIELDS =
      List.of("jdbcExceptionTranslator", "exceptionTranslator.jdbcExceptionTranslator");

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory
        && factory.getJpaDialect() instanceof HibernateJpaDialect dialect) {
      DirectFieldAccessor fields = new DirectFieldAccessor(dialect);
      // An application's own translator stays. So does one that we cannot see.
      if (TRANSLATOR_FIELDS.stream()
          .anyMatch(
              path -> fields.isReadableProperty(path) && fields.getPropertyValue(path) == null)) {
        dialect.setJdbcExceptionTranslator(
            (task, sql, failure) -> RefusalTranslator.translate(failure));
      }
    }
    return bean;
  }
}
