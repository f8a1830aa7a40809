package dev.tvec.ir;

import java.util.List;

/** What a node is at one moment. Immutable, so threads may race to read and replace it. */
public final class Form {
  private final Operation operation;
  private final Node[] operands;
  private final Dims dims;
  private final boolean settled;

  Form(Operation operation, Node[] operands) {
    boolean known = true;
    for (Node operand : operands) {
      // Read before inference: a shape that becomes known in between must be checked again.
      known &= operand.dims().isKnown();
    }
    this.operation = operation;
    this.operands = operands;
    this.dims = Shapes.infer(operation, operands);
    // The test for the commonest operation only spares it the slower ones.
    this.settled =
        known
            && dims.isKnown()
            && (operation instanceof Operation.Apply
                || !(operation instanceof Operation.Pending
                    || operation instanceof Operation.Failed));
  }

  public Operation operation() {
    return operation;
  }

  public int arity() {
    return operands.length;
  }

  public Node operand(int index) {
    return operands[index];
  }

  public List<Node> operands() {
    return List.of(operands);
  }

  public Dims dims() {
    return dims;
  }

  /** Whether the compiler can take it: its shapes are known and checked, and it is not pending. */
  public boolean isSettled() {
    return settled;
  }
}
