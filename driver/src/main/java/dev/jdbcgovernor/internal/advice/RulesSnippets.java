package dev.jdbcgovernor.internal.advice;

import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes YAML for the place where the application keeps its rules. YAML allows no key twice, so the
 * text never repeats a key that is there already.
 */
final class RulesSnippets {
  private static final String STARTER = "dev/jdbcgovernor/spring/GovernedPools.class";
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z]\\w*");

  /** Both YAML and a properties file read such a value as it is written. */
  private static final Pattern PLAIN_VALUE =
      Pattern.compile("\\d{1,9}|(?!\\d+(e\\d+)?$)\\w[!-~&&[^\\\\]]*(?<!:)");

  /** One value, and the keys that lead to it. */
  record Setting(List<String> path, String value) {
    static Setting of(String key, Object value) {
      return new Setting(List.of(key), value.toString());
    }
  }

  private final Rules rules;
  private final boolean inSpringProperties;
  private final boolean hasFile;

  RulesSnippets(Rules rules, boolean hasFile, boolean inSpringProperties) {
    this.rules = rules;
    this.hasFile = hasFile;
    this.inSpringProperties = inSpringProperties;
  }

  static RulesSnippets of(Rules rules, RulesSource source) {
    boolean hasStarter =
        Reflection.visibleLoaders().stream().anyMatch(each -> each.getResource(STARTER) != null);
    return new RulesSnippets(rules, source.isDocument(), hasStarter && !source.isDocument());
  }

  static boolean canQuote(String text) {
    return !UNPRINTABLE.matcher(text).find();
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** The names of a warehouse's queues and classifiers, which a new one must avoid. */
  Set<String> namesIn(String warehouse) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    WarehouseRules known = rules.warehouses().get(warehouse);
    if (known != null) {
      names.addAll(known.queues().keySet());
      known.queues().values().forEach(queue -> names.addAll(queue.classifiers().keySet()));
    }
    return names;
  }

  String queue(String warehouse, String name, List<Setting> settings) {
    boolean isDefault = warehouse.equalsIgnoreCase(Rules.DEFAULT_WAREHOUSE);
    List<String> path =
        isDefault ? List.of("queues", name) : List.of("warehouses", warehouse, "queues", name);
    WarehouseRules onlyDefault = Rules.empty().warehouses().get(Rules.DEFAULT_WAREHOUSE);
    WarehouseRules known = rules.warehouses().get(warehouse);
    boolean hasQueues =
        known != null && (onlyDefault == null || !known.queues().equals(onlyDefault.queues()));
    // A warehouse other than the default one can be in use only if the file names it.
    int present = hasQueues ? path.size() - 1 : isDefault ? 0 : 2;
    return entry(path, present, settings);
  }

  String statistics(Setting setting) {
    boolean hasSection = !rules.statistics().equals(Rules.empty().statistics());
    return entry(List.of("statistics"), hasSection ? 1 : 0, List.of(setting));
  }

  /**
   * @param present how many keys of the path a rules file has already
   */
  private String entry(List<String> path, int present, List<Setting> settings) {
    List<Setting> whole =
        settings.stream()
            .map(
                each ->
                    new Setting(
                        Stream.concat(path.stream(), each.path().stream()).toList(), each.value()))
            .toList();
    if (inSpringProperties) {
      return asProperties(whole);
    }
    int first = hasFile ? present : 0;
    StringBuilder text = new StringBuilder();
    if (!hasFile) {
      text.append("# Save this as a rules file, and name that file in governor.rules.\n");
    } else if (first == 0) {
      text.append("# Add this to the rules file, in place of any empty \"")
          .append(path.get(0))
          .append(": {}\".\n");
    } else {
      String above =
          path.subList(0, first).stream().map(RulesSnippets::key).collect(Collectors.joining(" "));
      text.append("# Add this to the rules file, below ")
          .append(UNPRINTABLE.matcher(above).replaceAll("?"))
          .append('\n');
    }
    List<String> open = path.subList(0, first);
    for (Setting setting : whole) {
      List<String> keys = setting.path();
      for (int depth = Arrays.mismatch(open.toArray(), keys.toArray());
          depth < keys.size();
          depth++) {
        String value = depth == keys.size() - 1 ? " " + value(setting.value()) : "";
        text.append((key(keys.get(depth)) + value).indent(2 * depth));
      }
      open = keys;
    }
    return text.toString();
  }

  /**
   * Spring reads dotted keys in both of its formats, also beside a "governor:". The end of
   * application.yml may belong to a profile that is not active.
   */
  private static String asProperties(List<Setting> settings) {
    StringBuilder lines = new StringBuilder();
    boolean needsYaml = false;
    for (Setting setting : settings) {
      String key =
          setting.path().stream()
              .map(part -> PLAIN_NAME.matcher(part).matches() ? "." + part : "[" + part + "]")
              .collect(Collectors.joining("", "governor", ""));
      String line = (key.contains("[") ? quoted(key) : key) + ": " + value(setting.value());
      needsYaml |= !line.equals(key + ": " + setting.value());
      lines.append(line).append('\n');
    }
    return (needsYaml
            ? "# Add this to the top of application.yml.\n"
            : "# Add this to the top of application.yml or application.properties.\n")
        + lines;
  }

  private static String value(String text) {
    return PLAIN_VALUE.matcher(text).matches() ? text : quoted(text);
  }

  private static String key(String name) {
    return (PLAIN_NAME.matcher(name).matches() ? name : quoted(name)) + ":";
  }
}
