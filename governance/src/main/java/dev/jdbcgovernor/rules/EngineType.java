package dev.jdbcgovernor.rules;

/** The engine that serves a table, under the names that Hologres gives them. */
public enum EngineType {
  /** The database's native engine. The default for a local table. */
  HQE,
  /** The PostgreSQL-compatible engine. Only a {@linkplain TableRules label} selects it. */
  PQE,
  /** The engine for external data. The default for a foreign table. */
  SQE,
  /** {@code HiveQE}, the engine for Hive data. Only a {@linkplain TableRules label} selects it. */
  HIVE_QE;

  /** Returns the name as the rules file spells it. */
  @Override
  public String toString() {
    return this == HIVE_QE ? "HiveQE" : name();
  }
}
