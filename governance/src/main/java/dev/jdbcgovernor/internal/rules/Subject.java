package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One statement as a classifier sees it.
 *
 * @param commandTags in upper case; {@code COPY ... FROM} has {@code INSERT} too
 * @param digests in lower case
 * @param readTables with the tables behind its views and the parents of its partitions
 * @param writeTables expanded likewise
 * @param foreignTables those of the read and written tables that are foreign
 * @param containers those of them with no storage of their own: views and partitioned parents
 * @param tags the values of {@code tag} conditions that it meets, from {@link TagIndex#matching}
 * @param hasWhere null unless it runs an UPDATE or DELETE
 */
public record Subject(
    String userName,
    String dbName,
    String applicationName,
    Set<String> commandTags,
    Set<String> digests,
    Set<QualifiedName> readTables,
    Set<QualifiedName> writeTables,
    Set<QualifiedName> foreignTables,
    Set<QualifiedName> containers,
    Set<String> tags,
    @Nullable Boolean hasWhere) {

  static Subject withoutSql(String user, String database, String application, Set<String> tags) {
    Set<QualifiedName> none = Set.of();
    return new Subject(
        user, database, application, Set.of(), Set.of(), none, none, none, none, tags, null);
  }
}
