package dev.jdbcgovernor.internal.rules;

import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** What the reader and the editor of a rules file must agree on about YAML. */
public final class YamlDialect {
  /** The unquoted scalars that mean "no value". */
  public static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  /** The unquoted key whose value lends its entries to the mapping. */
  public static final Set<String> MERGE_KEY = Set.of("<<");

  public static final int MAX_SCALAR_LENGTH = 1_000;
  public static final String SCALAR_TOO_LONG =
      "a value is longer than the limit of " + MAX_SCALAR_LENGTH + " characters";

  private YamlDialect() {}

  /** Returns a parser whose marks count the code points of the text. */
  public static Parser parser(String text) {
    LoadSettings settings = settings(text);
    return new ParserImpl(settings, new StreamReader(settings, withPlainSpaces(text)));
  }

  /** Pasted from a web page, a no-break space looks like a space, but YAML takes it as a letter. */
  public static String withPlainSpaces(String text) {
    return text.replace('\u00A0', ' ');
  }

  static LoadSettings settings(String text) {
    return LoadSettings.builder()
        .setSchema(new FailsafeSchema())
        // One read: the scanner copies what it holds at each refill.
        .setBufferSize(text.length() + 1)
        // The limits of YamlComposer and RulesFile replace the library's.
        .setCodePointLimit(Integer.MAX_VALUE)
        .setMaxAliasesForCollections(Integer.MAX_VALUE)
        .setAllowNonScalarKeys(true)
        .build();
  }
}
