package dev.jdbcgovernor.spring;

import static dev.jdbcgovernor.spring.PropertyNode.letters;

import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.spring.PropertyNode.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Collects the {@code governor.*} properties by their names as written. Spring's binder would drop
 * the {@code *} of a table pattern, and the quotes and letters outside ASCII of any name.
 */
final class PropertyTree {
  private static final String PREFIX = "governor.";
  private static final String VARIABLE_PREFIX = "GOVERNOR_";
  private static final Pattern PART = Pattern.compile("\\[([^\\]]*)]|([^.\\[]+)");
  private static final Pattern INDEX = Pattern.compile("\\d{1,6}");

  /** The keys below which the user chooses the names. */
  private static final Set<String> NAMED =
      Set.of("queues", "classifiers", "warehouses", "tables", "blocks", "datasources");

  /** The keys below which the names are ours. */
  private static final Set<String> SECTIONS = Set.of("statistics", "pool");

  private final ConfigurableEnvironment environment;
  private final PropertyNode root = new PropertyNode("governor", "governor");

  private PropertyTree(ConfigurableEnvironment environment) {
    this.environment = environment;
  }

  /**
   * @param isTopLevelKey tells our environment variables from others: Kubernetes makes
   *     GOVERNOR_PORT for a service of that name
   */
  static PropertyNode read(ConfigurableEnvironment environment, Predicate<String> isTopLevelKey) {
    PropertyTree tree = new PropertyTree(environment);
    List<PropertySource<?>> sources = environment.getPropertySources().stream().toList();
    // Last, since only the names that are known by then tell where a variable's parts end.
    List<Runnable> variables = new ArrayList<>();
    for (PropertySource<?> source : sources) {
      if (!(source instanceof EnumerablePropertySource<?> listed)) {
        continue;
      }
      int rank = sources.indexOf(source);
      for (String name : listed.getPropertyNames()) {
        if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
          tree.add(partsOfProperty(name), source, rank, name);
        } else if (source instanceof SystemEnvironmentPropertySource
            && name.startsWith(VARIABLE_PREFIX)
            && !String.valueOf(source.getProperty(name)).isBlank()) {
          variables.add(
              () -> tree.add(tree.partsOfVariable(name, isTopLevelKey), source, rank, name));
        }
      }
    }
    variables.forEach(Runnable::run);
    return tree.root;
  }

  private static List<String> partsOfProperty(String name) {
    List<String> parts =
        PART.matcher(name.substring(PREFIX.length()))
            .results()
            .map(part -> part.group(part.group(1) != null ? 1 : 2))
            .toList();
    int last = parts.size() - 1;
    // A table pattern has dots as a rule, and one key below it.
    return last > 2 && letters(parts.get(0)).equals("tables")
        ? List.of(parts.get(0), String.join(".", parts.subList(1, last)), parts.get(last))
        : parts;
  }

  /** Empty for a variable that is not ours. */
  private List<String> partsOfVariable(String name, Predicate<String> isTopLevelKey) {
    List<String> words =
        List.of(name.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT).split("_+", -1));
    List<String> parts = new ArrayList<>();
    PropertyNode known = root;
    while (words.size() > 1 && NAMED.contains(words.get(0))) {
      PropertyNode section = known == null ? null : known.find(words.get(0));
      String chosen = nameAtStart(words.subList(1, words.size()), section);
      int end = 2;
      while (!letters(String.join("", words.subList(1, end))).equals(letters(chosen))) {
        end++;
      }
      known = section == null ? null : section.find(chosen);
      parts.addAll(List.of(words.get(0), chosen));
      words = words.subList(end, words.size());
    }
    // GOVERNOR_POOL_SIZE is a setting, and no key of the section "pool".
    if (parts.isEmpty()
        && SECTIONS.contains(words.get(0))
        && !isTopLevelKey.test(String.join("_", words))) {
      parts.add(words.get(0));
      words = words.subList(1, words.size());
    }
    if (parts.isEmpty() && !isTopLevelKey.test(String.join("_", words))) {
      return List.of();
    }
    int keyEnd =
        words.size() > 1 && isIndex(words.get(words.size() - 1)) ? words.size() - 1 : words.size();
    if (keyEnd > 0) {
      parts.add(String.join("_", words.subList(0, keyEnd)));
    }
    parts.addAll(words.subList(keyEnd, words.size()));
    return parts;
  }

  /** The longest known name with which the words begin, or else the first of them. */
  private static String nameAtStart(List<String> words, @Nullable PropertyNode section) {
    List<String> names = new ArrayList<>(List.of(Rules.DEFAULT_QUEUE, Rules.DEFAULT_WAREHOUSE));
    if (section != null) {
      section.children().forEach(child -> names.add(child.name()));
    }
    for (int end = words.size(); end > 0; end--) {
      for (String name : names) {
        if (letters(name).equals(letters(String.join("", words.subList(0, end))))) {
          return name;
        }
      }
    }
    return words.get(0);
  }

  private void add(List<String> parts, PropertySource<?> source, int rank, String name) {
    if (parts.isEmpty()) {
      return;
    }
    Origin origin = OriginLookup.getOrigin(source, name);
    String place = name + " (" + (origin != null ? origin : source.getName()) + ")";
    PropertyNode node = root;
    boolean isName = false;
    boolean isItem = false;
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      isItem = !isName && i > 0 && i == parts.size() - 1 && isIndex(part);
      if (!isItem) {
        node = node.child(isName ? identityOfName(node, part) : letters(part), part, place);
        isName = !isName && NAMED.contains(letters(part));
      }
    }
    node.put(new Written(resolved(source.getProperty(name), place), isItem, rank, place));
  }

  private static String identityOfName(PropertyNode section, String name) {
    if (section.is("datasources")) {
      return letters(name);
    }
    return name.contains("\"") ? name : name.toLowerCase(Locale.ROOT);
  }

  private static boolean isIndex(String part) {
    return INDEX.matcher(part).matches();
  }

  private Object resolved(@Nullable Object value, String place) {
    if (value instanceof Number || value instanceof Boolean) {
      return value;
    }
    try {
      return value == null ? "" : environment.resolveRequiredPlaceholders(value.toString()).strip();
    } catch (IllegalArgumentException unresolved) {
      // Spring's message repeats the value, which may hold a password.
      throw new InvalidConfiguration(place + ": a ${placeholder} in its value is not defined");
    }
  }
}
