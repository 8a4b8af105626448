package dev.jdbcgovernor.internal.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.rules.store.RulesContent;
import dev.jdbcgovernor.internal.rules.store.RulesStore;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.rules.Rules;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where rules come from. Connections that name the same source share its queues. */
public final class RulesSource {

  private static final RulesSource NONE = new RulesSource("", "no rules file", Rules.empty());

  private static final String IN_FLEET = "fleet";

  private static final Cache<Rules, Object> IDENTITIES =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Object identity;
  private final String description;

  /** Null where the description is a location to read them from. */
  private final @Nullable Rules given;

  private final @Nullable FleetAddress fleet;

  /** The file whose rules apply until the fleet's come. */
  private final @Nullable RulesSource fallback;

  private RulesSource(Object identity, String description, @Nullable Rules given) {
    this(identity, description, given, null, null);
  }

  private RulesSource(
      Object identity,
      String description,
      @Nullable Rules given,
      @Nullable FleetAddress fleet,
      @Nullable RulesSource fallback) {
    this.fallback = fallback;
    this.fleet = fleet;
    this.identity = identity;
    this.description = description;
    this.given = given;
  }

  /** Rules built in code. Two objects are two sources, even if they are equal. */
  public static RulesSource of(Rules rules) {
    return new RulesSource(
        IDENTITIES.get(rules, key -> new Object()), "rules built in code", rules);
  }

  public static RulesSource at(@Nullable String location) throws SQLException {
    if (location == null) {
      return NONE;
    }
    if (location.equalsIgnoreCase(IN_FLEET)) {
      return new RulesSource(IN_FLEET, IN_FLEET, null);
    }
    return fileAt(location);
  }

  private static RulesSource fileAt(String location) throws SQLException {
    if (!RulesFile.isOnClassPath(location)) {
      return new RulesSource(pathOf(location), location, null);
    }
    // Two applications in one server may each have a resource of this name.
    URL resource = loaderOf(location).getResource(RulesFile.resourceName(location));
    if (resource == null) {
      throw Settings.invalid(location + ": no such resource on the class path");
    }
    return new RulesSource(resource.toString(), location, null);
  }

  /** The same rules in another fleet, or with another fallback file, are another source. */
  public RulesSource with(Settings settings) throws SQLException {
    FleetAddress address = settings.fleet();
    String fallbackLocation = settings.fallbackRulesLocation();
    if (isFleet() && address == null) {
      throw Settings.invalid(
          Settings.RULES
              + "=fleet needs "
              + Settings.FLEET
              + "; for a file of that name, write ./fleet");
    }
    if (fallbackLocation != null && isNone()) {
      throw Settings.invalid(
          Settings.FALLBACK_RULES + " needs " + Settings.RULES + "=fleet, and does nothing alone");
    }
    // One pool may have a file of its own, and still see the settings that are meant for the
    // others.
    RulesSource file = isFleet() && fallbackLocation != null ? fileAt(fallbackLocation) : null;
    return new RulesSource(identity, description, given, address, file);
  }

  /** Names the fallback file, if there is one. */
  @Nullable String fallback() {
    return fallback == null ? null : fallback.describe();
  }

  @Nullable FleetAddress fleet() {
    return fleet;
  }

  public Object identity() {
    return fleet == null
        ? identity
        : List.of(identity, fleet, fallback == null ? "" : fallback.identity);
  }

  boolean isNone() {
    return identity.equals(NONE.identity);
  }

  public boolean isFleet() {
    return identity.equals(IN_FLEET);
  }

  /** Whether the rules are a YAML document, in a file or in Redis. */
  public boolean isDocument() {
    return given == null;
  }

  public boolean canChangeOutside() {
    return identity instanceof Path || isFleet();
  }

  public String describe() {
    return description;
  }

  /** Call it on the application's thread, whose class loader has the resource. */
  RulesStore open(Supplier<@Nullable Peers> peers) throws InvalidRulesException {
    if (isFleet()) {
      return RulesStore.inFleet(peers, fallback == null ? RulesContent.empty() : fallback.read());
    }
    return given != null
        ? RulesStore.inMemory(given)
        : RulesStore.open(description, loaderOf(description));
  }

  private RulesContent read() throws InvalidRulesException {
    return RulesContent.parse(description, RulesFile.content(description, loaderOf(description)));
  }

  private static ClassLoader loaderOf(String location) {
    List<ClassLoader> loaders = Reflection.visibleLoaders();
    return loaders.stream()
        .filter(
            loader ->
                RulesFile.isOnClassPath(location)
                    && loader.getResource(RulesFile.resourceName(location)) != null)
        .findFirst()
        .orElse(loaders.get(0));
  }

  /** Links are not followed: Kubernetes swaps them to update a file. */
  private static Path pathOf(String location) throws SQLException {
    try {
      return Path.of(location).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw Settings.invalid("The name of the rules file is not a path: " + e.getReason());
    }
  }
}
