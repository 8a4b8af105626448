package dev.jdbcgovernor.spring;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Stops an application whose Spring Boot is too old. It is an initializer, because the oldest
 * versions would not load our auto-configuration at all, and would run without protection.
 */
final class BootVersionCheck
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final Pattern TOO_OLD = Pattern.compile("([12]|3\\.[01])\\..*");

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    require(SpringBootVersion.getVersion());
  }

  static void require(@Nullable String version) {
    if (version != null && TOO_OLD.matcher(version).matches()) {
      throw new InvalidConfiguration(
          "The JDBC Governor starter needs Spring Boot 3.2 or later, and this application has "
              + version
              + ". Upgrade Spring Boot, or replace the starter with jdbc-governor-driver and wrap"
              + " the pool in a GovernedDataSource.");
    }
  }
}
