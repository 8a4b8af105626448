package dev.jdbcgovernor.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.security.config.Customizer.withDefaults;

import dev.jdbcgovernor.testing.Browser;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.WholeMatrixOnly;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

/** The console behind Spring Security and in a fleet. The starter's own tests have neither. */
class ConsoleInProductionTest {
  private static final String COMMAND =
      """
      return fetch('/actuator/governor', {
        method: 'POST',
        headers: {'Content-Type': 'application/json', 'X-CSRF-TOKEN': arguments[0]},
        body: JSON.stringify({script: 'GOVERNOR SET reports.max_concurrency = 3'}),
      }).then(response => response.status)""";

  private Browser browser;

  /** A login form, CSRF tokens, and a policy that allows nothing inline. */
  @EnableWebSecurity
  static class Security {
    @Bean
    SecurityFilterChain chain(HttpSecurity http) {
      return http.authorizeHttpRequests(all -> all.anyRequest().authenticated())
          .formLogin(withDefaults())
          .headers(
              all -> all.contentSecurityPolicy(csp -> csp.policyDirectives("default-src 'self'")))
          .build();
    }

    @Bean
    UserDetailsService users() {
      return new InMemoryUserDetailsManager(
          User.withUsername("ops").password("{noop}ops").roles("OPS").build());
    }
  }

  @Test
  @WholeMatrixOnly
  void itWorksBehindALoginAndShowsTheFleet() throws Exception {
    try (Browser started = Browser.start();
        RedisServer redis = RedisServer.start();
        ConfigurableApplicationContext shop =
            new SpringApplicationBuilder(ShopApplication.class, Security.class)
                .run(
                    "--server.port=0",
                    "--logging.level.root=warn",
                    "--spring.main.banner-mode=off",
                    "--spring.flyway.placeholders.orders=100",
                    "--management.endpoint.governor.access=unrestricted",
                    "--governor.fleet=" + redis.uri())) {
      browser = started;
      String port = shop.getEnvironment().getProperty("local.server.port");
      browser.open("http://127.0.0.1:" + port + "/actuator/governor/console");
      signIn();
      await("#facts .good", "Fleet 1 member, and this page shows");
      assertThat(browser.texts("canvas")).isNotEmpty();
      assertThat(browser.evaluate("return getComputedStyle(byId('pools')).borderRadius"))
          .isEqualTo("8px");
      assertThat(browser.errors()).noneMatch(error -> error.contains("Content Security Policy"));

      assertThat(browser.evaluate(COMMAND, "forged")).isEqualTo(403L);
      Object token =
          browser.evaluate(
              "return fetch('/logout').then(page => page.text())"
                  + ".then(form => form.match(/name=\"_csrf\"[^>]*value=\"(.+?)\"/)[1])");
      assertThat(browser.evaluate(COMMAND, token)).isEqualTo(200L);
      await("#story", "max_concurrency from 1 to 3");

      browser.deleteCookies();
      await("#problem", "Your login has ended");
      await("#status", "Not live");
      browser.find("#problem button").click();
      signIn();

      redis.stop();
      await("#facts .bad", "Redis is out of reach");
      redis.restart();
      await("#facts .good", "Fleet 1 member");
    }
  }

  /** Spring Security must come back to the page, and not to one of its polls. */
  private void signIn() throws Exception {
    await("form", "Please sign in");
    browser.find("#username").sendKeys("ops");
    browser.find("#password").sendKeys("ops", Keys.ENTER);
    await("#status", "Live");
  }

  private void await(String selector, String text) throws Exception {
    Poll.holds(() -> assertThat(browser.texts(selector)).anyMatch(each -> each.contains(text)));
  }
}
