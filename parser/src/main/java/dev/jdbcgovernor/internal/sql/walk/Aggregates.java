package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Identifier;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The built-in aggregates. Others are known only by DISTINCT, ORDER BY, FILTER or WITHIN GROUP. */
final class Aggregates {
  private static final Set<String> NAMES =
      Set.of(
          """
          any_value approx_count_distinct avg bit_and bit_or bit_xor bool_and bool_or corr count \
          covar_pop covar_samp every group_concat histogram json_arrayagg json_objectagg listagg \
          max median min mode std stddev stddev_pop stddev_samp sum var_pop var_samp variance xmlagg"""
              .split(" "));

  private Aggregates() {}

  static boolean contains(@Nullable Identifier function) {
    String name = function == null ? "" : function.text().toLowerCase(Locale.ROOT);
    return NAMES.contains(name) || name.endsWith("_agg") || name.startsWith("regr_");
  }
}
