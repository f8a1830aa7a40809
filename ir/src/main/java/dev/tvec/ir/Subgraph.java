package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import java.util.List;

/**
 * A function on nodes, as data: the body of a loop, a map or a compiled function. Immutable. Its
 * values are numbered: the parameters, the captures, the constants, then one for each definition.
 *
 * @param captures how many values it reads from outside, which its holder supplies
 * @param definitions each after those that it uses
 */
public record Subgraph(
    int parameters,
    int captures,
    List<Node> constants,
    List<Definition> definitions,
    int[] results) {

  /** An operation on the values of those numbers. */
  public record Definition(Operation operation, ElementType type, int[] operands) {}

  /** The number of its operators. */
  public int size() {
    return definitions.size();
  }

  /** Whether that result is just that parameter. */
  public boolean passesOn(int parameter, int result) {
    return results[result] == parameter;
  }
}
