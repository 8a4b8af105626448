package dev.jdbcgovernor.internal.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.config.Settings;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.rules.Rules;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where rules come from. Connections that name the same source share its queues. */
public final class RulesSource {
  private static final String CLASSPATH = "classpath:";
  private static final RulesSource NONE = new RulesSource("", "no rules", Rules::empty);

  private static final Cache<Rules, Object> IDENTITIES =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Object identity;
  private final String description;
  private final SqlSupplier<Rules> reader;

  private RulesSource(Object identity, String description, SqlSupplier<Rules> reader) {
    this.identity = identity;
    this.description = description;
    this.reader = reader;
  }

  /** Rules built in code. Two objects are two sources, even if they are equal. */
  public static RulesSource of(Rules rules) {
    return new RulesSource(
        IDENTITIES.get(rules, key -> new Object()), "rules built in code", () -> rules);
  }

  public static RulesSource at(@Nullable String location) throws SQLException {
    if (location == null) {
      return NONE;
    }
    if (!location.startsWith(CLASSPATH)) {
      return file(pathOf(location), location, RulesSource.class.getClassLoader());
    }
    // Two applications in one server may each have a resource of this name.
    String name = location.substring(CLASSPATH.length()).replaceFirst("^/+", "");
    for (ClassLoader loader : Reflection.visibleLoaders()) {
      URL resource = loader.getResource(name);
      if (resource != null) {
        return file(resource.toString(), location, loader);
      }
    }
    throw Settings.invalid(location + ": no such resource on the class path");
  }

  Object identity() {
    return identity;
  }

  boolean isNone() {
    return this == NONE;
  }

  String describe() {
    return description;
  }

  Rules read() throws SQLException {
    return reader.get();
  }

  private static RulesSource file(Object identity, String location, ClassLoader loader) {
    // Weak, since a source outlives the web application that named it.
    WeakReference<ClassLoader> resources = new WeakReference<>(loader);
    return new RulesSource(
        identity,
        location,
        () -> {
          try {
            return RulesFile.read(
                location,
                Objects.requireNonNullElse(resources.get(), Reflection.visibleLoaders().get(0)));
          } catch (InvalidRulesException e) {
            throw Settings.invalid(String.valueOf(e.getMessage()));
          }
        });
  }

  /** Links are not followed: Kubernetes swaps them to update a file. */
  private static Path pathOf(String location) throws SQLException {
    try {
      return Path.of(location).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw Settings.invalid(Settings.RULES + " is not a path: " + e.getReason());
    }
  }
}
