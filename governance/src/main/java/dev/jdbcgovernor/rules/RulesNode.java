package dev.jdbcgovernor.rules;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A value in a tree that has the shape of a rules file. Implement it to let {@link Rules#from} read
 * another configuration format, as the Spring Boot starter does for its properties.
 *
 * <p>A node that does not have the shape that a method asks for throws its own {@link #problem}.
 * The parameter {@code what} describes the node for that message, as in {@code queue "reports"}.
 */
public interface RulesNode {
  /**
   * Returns a mapping's values by their keys, in the order in which they are to be read.
   *
   * @param spelling turns a key as it was written into the key for the result, or throws {@link
   *     IllegalArgumentException} if the mapping cannot have that key
   */
  Map<String, RulesNode> entries(String what, UnaryOperator<String> spelling);

  /** Returns a list's items. A single value is a list of one, and no value is an empty list. */
  List<RulesNode> items();

  /** Returns the text of a single value. */
  String text(String what);

  /**
   * Returns the exception that reports a mistake, and says where this node was written. It must not
   * be an {@link IllegalArgumentException}, or the enclosing nodes would report it again.
   */
  RuntimeException problem(String message);
}
