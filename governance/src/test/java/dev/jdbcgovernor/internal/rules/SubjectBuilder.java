package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.HashSet;
import java.util.Set;

/** Builds a {@link Subject}. Tables are {@code catalog.schema.name}, and a level may be empty. */
public final class SubjectBuilder {
  private final Set<String> commandTags;
  private final Set<QualifiedName> read = new HashSet<>();
  private final Set<QualifiedName> written = new HashSet<>();
  private final Set<QualifiedName> foreign = new HashSet<>();
  private final Set<QualifiedName> containers = new HashSet<>();
  private String user = "app";
  private String database = "shop";
  private String application = "";
  private String digest = "0".repeat(32);

  private SubjectBuilder(Set<String> commandTags) {
    this.commandTags = commandTags;
  }

  public static SubjectBuilder statement(String... commandTags) {
    return new SubjectBuilder(Set.of(commandTags));
  }

  public static SubjectBuilder select(String... tables) {
    return statement("SELECT").reading(tables);
  }

  public SubjectBuilder user(String name) {
    user = name;
    return this;
  }

  public SubjectBuilder database(String name) {
    database = name;
    return this;
  }

  public SubjectBuilder application(String name) {
    application = name;
    return this;
  }

  public SubjectBuilder digest(String hex) {
    digest = hex;
    return this;
  }

  public SubjectBuilder reading(String... tables) {
    return add(read, tables);
  }

  public SubjectBuilder writing(String... tables) {
    return add(written, tables);
  }

  public SubjectBuilder readingForeign(String table) {
    return add(foreign, table).reading(table);
  }

  public SubjectBuilder through(String container) {
    return add(containers, container).reading(container);
  }

  public Subject build() {
    return new Subject(
        user,
        database,
        application,
        commandTags,
        Set.of(digest),
        read,
        written,
        foreign,
        containers,
        Set.of(),
        null);
  }

  static QualifiedName name(String table) {
    String[] parts = table.split("\\.", 3);
    return new QualifiedName(parts[0], parts[1], parts[2]);
  }

  private SubjectBuilder add(Set<QualifiedName> set, String... tables) {
    for (String table : tables) {
      set.add(name(table));
    }
    return this;
  }
}
