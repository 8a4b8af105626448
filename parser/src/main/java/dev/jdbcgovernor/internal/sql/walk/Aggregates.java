package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Locale;
import java.util.Set;

/** Recognises the calls of aggregates. */
final class Aggregates {
  private static final Set<String> BUILT_IN =
      Keywords.setOf(
          """
          any_value approx_count_distinct avg bit_and bit_or bit_xor bool_and bool_or corr count
          covar_pop covar_samp every group_concat histogram json_arrayagg json_objectagg listagg
          max median min mode std stddev stddev_pop stddev_samp sum var_pop var_samp variance xmlagg""");

  private Aggregates() {}

  /** A user's aggregate is known only by DISTINCT, ORDER BY, FILTER or WITHIN GROUP. */
  static boolean isCall(Tokens tokens, int function) {
    String name = tokens.text(function).toLowerCase(Locale.ROOT);
    Tokens arguments = tokens.inside(function + 1);
    return BUILT_IN.contains(name)
        || name.contains("_agg")
        || name.startsWith("regr_")
        || arguments.is(0, "distinct")
        || (arguments.is(arguments.find(0, "order") + 1, "by") && !Clauses.isQuery(arguments))
        || tokens.isAny(function + arguments.size() + 3, "filter", "within");
  }
}
