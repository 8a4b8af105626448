package dev.jdbcgovernor.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method wait for one slot of a queue, and hold it until it returns. It waits before
 * its transaction opens, and so before that borrows a connection. Its statements of that queue run
 * on this slot.
 *
 * <pre>{@code
 * @QueryQueue("reports")
 * @Transactional(readOnly = true)
 * public Export export() { ... }
 * }</pre>
 *
 * <p>A full queue or a timeout is a {@link org.springframework.dao.TransientDataAccessException}.
 * On a class, it applies to each of its methods. As with {@code @Transactional}, a bean's calls to
 * itself are not seen.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface QueryQueue {
  /**
   * Names the queue.
   *
   * @return as in the rules
   */
  String value();

  /**
   * Names its warehouse. That is needed only where pools use several that have such a queue.
   *
   * @return as in the rules
   */
  String warehouse() default "";
}
