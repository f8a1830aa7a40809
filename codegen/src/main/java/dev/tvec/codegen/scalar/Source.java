package dev.tvec.codegen.scalar;

import java.util.List;
import java.util.function.DoubleBinaryOperator;

/**
 * The Java source of a kernel's class.
 *
 * @param className the qualified name
 * @param run the text of the method {@code run}
 * @param routines what that method finds in the field {@code routines}
 */
record Source(String className, String run, List<DoubleBinaryOperator> routines) {
  static final String FIELD = "private final java.util.function.DoubleBinaryOperator[] routines;";

  String simpleName() {
    return className.substring(className.lastIndexOf('.') + 1);
  }

  String constructor() {
    return "public "
        + simpleName()
        + "(java.util.function.DoubleBinaryOperator[] routines) { this.routines = routines; }";
  }

  @Override
  public String toString() {
    String members = FIELD + "\n\n" + constructor() + "\n\n" + run;
    return "public final class "
        + simpleName()
        + " implements dev.tvec.spi.Code {\n"
        + members.indent(2)
        + "}\n";
  }
}
