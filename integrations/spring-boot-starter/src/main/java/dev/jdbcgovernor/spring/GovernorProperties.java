package dev.jdbcgovernor.spring;

import static dev.jdbcgovernor.spring.PropertyNode.letters;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.GovernorDriver;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.env.ConfigurableEnvironment;

/** The {@code governor.*} properties: rules, settings for all pools, and settings for one. */
final class GovernorProperties {
  private static final String PREFIX = "governor.";
  private static final String DATASOURCES = "datasources";
  private static final String ENABLED = "enabled";
  private static final String ENDPOINT = "serverless_datasource";
  private static final String RULES = "rules";
  private static final String FALLBACK_RULES = "fallback_rules";

  private static final List<String> DRIVER_SETTINGS = driverSettings();

  /** What can be set for all pools or for one. */
  static final List<String> SETTINGS =
      Stream.concat(DRIVER_SETTINGS.stream(), Stream.of(ENABLED, ENDPOINT)).toList();

  /** The top-level keys of a rules file. */
  static final List<String> RULE_SECTIONS =
      List.of(
          "queues", "warehouses", "pool", "tables", "statistics", "blocks", "log_min_duration_ms");

  private static final List<String> TOP_LEVEL =
      Stream.of(SETTINGS, RULE_SECTIONS, List.of(DATASOURCES)).flatMap(List::stream).toList();

  private final Map<String, PropertyNode> common = new HashMap<>();
  private final Map<PropertyNode, Map<String, PropertyNode>> ofBeans = new HashMap<>();
  private final @Nullable Rules inlineRules;
  private final @Nullable String applicationName;

  GovernorProperties(ConfigurableEnvironment environment) {
    List<PropertyNode> rules = new ArrayList<>();
    PropertyNode root = PropertyTree.read(environment, key -> spelling(key, TOP_LEVEL) != null);
    for (PropertyNode node : root.entries()) {
      String key = keyOf(node, TOP_LEVEL);
      if (key.equals(DATASOURCES)) {
        node.entries().forEach(bean -> ofBeans.put(bean, settingsIn(bean)));
      } else if (SETTINGS.contains(key)) {
        common.put(key, node);
      } else {
        rules.add(node);
      }
    }
    if (!rules.isEmpty() && common.containsKey(RULES) && !common.get(RULES).text().isEmpty()) {
      throw rules.get(0).problem("governor.rules is set as well; keep all rules in one place");
    }
    inlineRules =
        rules.isEmpty()
            ? null
            : Rules.from(new RulesProperty(PropertyNode.mappingOf(root.name(), rules), null));
    applicationName = environment.getProperty("spring.application.name");
  }

  /** Whether the bean is to be governed, if it is a pool. */
  boolean isEnabled(String bean) {
    PropertyNode enabled = setting(bean, ENABLED);
    return (enabled == null || flag(enabled))
        && !"off".equalsIgnoreCase(text(bean, "mode"))
        && !isEndpoint(bean);
  }

  /** Whether the user vouches for a DataSource of a kind that we do not know. */
  boolean isEnabledByName(String bean) {
    PropertyNode enabled = own(bean).get(ENABLED);
    return enabled != null && flag(enabled);
  }

  boolean hasOwnSettings(String bean) {
    return !own(bean).isEmpty();
  }

  /** The name of the bean that is this one's second endpoint. */
  @Nullable String endpointOf(String bean) {
    PropertyNode endpoint = setting(bean, ENDPOINT);
    // Spring's error for an unknown bean would repeat the URL, with its password.
    if (endpoint != null && endpoint.text().matches("(?is)jdbc:.*|.*://.*")) {
      throw endpoint.problem("it must be the name of a DataSource bean, not a URL");
    }
    return text(bean, ENDPOINT);
  }

  GovernedDataSource.Builder builder(String bean, DataSource pool) {
    GovernedDataSource.Builder builder = GovernedDataSource.builder(pool).ignoreEnvironment();
    if (applicationName != null) {
      builder.applicationName(applicationName);
    }
    if (inlineRules != null) {
      builder.rules(inlineRules);
    }
    for (String key : DRIVER_SETTINGS) {
      String value = text(bean, key);
      if (value != null && key.equals(RULES)) {
        builder.rules(value.replaceFirst("^file:", ""));
      } else if (value != null && key.equals(FALLBACK_RULES)) {
        builder.fallbackRules(value.replaceFirst("^file:", ""));
      } else if (value != null) {
        builder.set(PREFIX + key, value);
      }
    }
    return builder;
  }

  /** A mistyped name must not leave its pool with the settings of all the others. */
  void requireBeansAmong(Collection<String> names) {
    for (PropertyNode bean : ofBeans.keySet()) {
      if (names.stream().noneMatch(bean::is)) {
        throw bean.problem(
            "no DataSource bean is named \"" + bean.name() + "\"; there are " + names);
      }
    }
  }

  private boolean isEndpoint(String bean) {
    return Stream.concat(Stream.of(common), ofBeans.values().stream())
        .map(settings -> settings.get(ENDPOINT))
        .anyMatch(endpoint -> endpoint != null && endpoint.text().equals(bean));
  }

  /** Null for an empty value too, which is how Spring's users take a property back. */
  private @Nullable String text(String bean, String key) {
    PropertyNode node = setting(bean, key);
    return node == null || node.text().isEmpty() ? null : node.text();
  }

  private @Nullable PropertyNode setting(String bean, String key) {
    return own(bean).getOrDefault(key, common.get(key));
  }

  private Map<String, PropertyNode> own(String bean) {
    return ofBeans.entrySet().stream()
        .filter(entry -> entry.getKey().is(bean))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Map.of());
  }

  private static boolean flag(PropertyNode node) {
    try {
      return !Boolean.FALSE.equals(
          DefaultConversionService.getSharedInstance().convert(node.text(), Boolean.class));
    } catch (ConversionException e) {
      throw node.problem("it must be true or false");
    }
  }

  private static Map<String, PropertyNode> settingsIn(PropertyNode bean) {
    Map<String, PropertyNode> settings = new HashMap<>();
    bean.entries().forEach(node -> settings.put(keyOf(node, SETTINGS), node));
    return settings;
  }

  private static String keyOf(PropertyNode node, List<String> keys) {
    String key = spelling(node.name(), keys);
    if (key == null) {
      throw node.problem(
          "unknown key \"" + node.name() + "\"; expected one of " + String.join(", ", keys));
    }
    return key;
  }

  private static @Nullable String spelling(String written, List<String> keys) {
    return keys.stream()
        .filter(key -> letters(key).equals(letters(written)))
        .findAny()
        .orElse(null);
  }

  private static List<String> driverSettings() {
    try {
      return Arrays.stream(new GovernorDriver().getPropertyInfo("", null))
          .map(setting -> setting.name.substring(PREFIX.length()))
          .toList();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
