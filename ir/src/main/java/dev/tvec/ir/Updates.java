package dev.tvec.ir;

/** Follows chains of scatters and replacements back to what they change. */
public final class Updates {
  private Updates() {}

  /**
   * Which operand has the same elements in the same places, but for those that it writes; or -1.
   */
  public static int baseOf(Operation operation) {
    if (operation instanceof Operation.Scatter) {
      return 2;
    }
    return operation instanceof Operation.Replace || keepsElements(operation) ? 0 : -1;
  }

  /** Whether it gives its operand's elements in their order. */
  public static boolean keepsElements(Operation operation) {
    return operation instanceof Operation.Reshape || operation instanceof Operation.Copy;
  }

  /** The first node that is no update, reshape or copy. */
  public static Node originOf(Node node) {
    Node origin = node;
    for (Form form = node.form(); baseOf(form.operation()) >= 0; form = origin.form()) {
      origin = form.operand(baseOf(form.operation()));
    }
    return origin;
  }

  /** The first node that is no reshape or copy. */
  public static Node elementsOf(Node node) {
    Node inner = node;
    for (Form form = node.form(); keepsElements(form.operation()); form = inner.form()) {
      inner = form.operand(0);
    }
    return inner;
  }
}
