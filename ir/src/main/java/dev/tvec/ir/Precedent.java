package dev.tvec.ir;

import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.mm.ElementType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A graph that was outlined before, without its memory. One pass from the root shows whether
 * another graph differs only in memory and scalar values, and so has the same walk and keys. That
 * pass needs no search and writes no key. Immutable.
 */
public final class Precedent {
  /** A larger graph's run hides its walk. */
  private static final int MOST_NODES = 512;

  private static final int MOST_TWINS = 256;

  final int[] firstOperands;
  final int[] operands;
  final Key structure;
  final Key geometry;

  /** Null for an input. */
  private final @Nullable Operation[] operations;

  private final ElementType[] types;
  private final Dims[] dims;

  /** Pairs of slots that one node could fill. A graph that shares it deserves a plan of its own. */
  private final int[] twins;

  private Precedent(Outline outline, int[] twins) {
    this.twins = twins;
    Walk walk = outline.walk();
    structure = outline.structure();
    geometry = outline.geometry();
    operations = new Operation[walk.size()];
    types = new ElementType[walk.size()];
    dims = new Dims[walk.size()];
    firstOperands = new int[walk.size() + 1];
    for (int slot = 0; slot < walk.size(); slot++) {
      Form form = walk.form(slot);
      operations[slot] = form.operation() instanceof Stored ? null : form.operation();
      types[slot] = walk.node(slot).type();
      dims[slot] = form.dims();
      firstOperands[slot + 1] = firstOperands[slot] + form.arity();
    }
    operands = new int[firstOperands[walk.size()]];
    for (int slot = 0; slot < walk.size(); slot++) {
      for (int i = 0; i < walk.form(slot).arity(); i++) {
        operands[firstOperands[slot] + i] = walk.operand(slot, i);
      }
    }
  }

  /** Null unless the outline is just of one root, and all its operations are plain values. */
  public static @Nullable Precedent of(Outline outline) {
    Walk walk = outline.walk();
    boolean suits = outline.isJustOfLastNode() && walk.size() <= MOST_NODES;
    for (int slot = 0; suits && slot < walk.size(); slot++) {
      suits = isPlain(walk.form(slot).operation());
    }
    int[] twins = suits ? twinsIn(walk) : null;
    return twins == null ? null : new Precedent(outline, twins);
  }

  /**
   * Any two inputs, and equal operations on the same slots or on constants. Whatever else is shared
   * has such a pair beneath it. Null if there are too many.
   */
  private static int @Nullable [] twinsIn(Walk walk) {
    int[] twins = new int[2 * MOST_TWINS];
    int size = 0;
    for (int slot = 0; slot < walk.size(); slot++) {
      for (int earlier = 0; earlier < slot; earlier++) {
        if (areTwins(walk, slot, earlier)) {
          if (size == twins.length) {
            return null;
          }
          twins[size++] = slot;
          twins[size++] = earlier;
        }
      }
    }
    return Arrays.copyOf(twins, size);
  }

  private static boolean areTwins(Walk walk, int one, int other) {
    Form form = walk.form(one);
    Operation operation = walk.form(other).operation();
    if (form.operation() instanceof Stored || form.operation() instanceof Constant) {
      return form.operation() instanceof Stored && operation instanceof Stored;
    }
    boolean alike = form.arity() == walk.form(other).arity();
    for (int i = 0; alike && i < form.arity(); i++) {
      int left = walk.operand(one, i);
      int right = walk.operand(other, i);
      alike =
          left == right
              || (walk.form(left).operation() instanceof Constant
                  && walk.form(right).operation() instanceof Constant);
    }
    return alike && form.operation().equals(operation);
  }

  /** The others have a call site or a trace, which never repeats, or update their operand. */
  private static boolean isPlain(Operation operation) {
    return operation instanceof Operation.Apply
        || operation instanceof Constant
        || operation instanceof Stored
        || operation instanceof Operation.View
        || operation instanceof Operation.Copy
        || operation instanceof Operation.Index
        || operation instanceof Operation.Random
        || operation instanceof Operation.Concat
        || operation instanceof Operation.MatMul
        || (operation instanceof Operation.Collective collective
            && collective.combiner().isShared());
  }

  /**
   * The walk beneath {@code root}, if its graph is like this one. A constant may be in two slots.
   */
  public @Nullable Walk follow(Node root) {
    Node[] nodes = new Node[types.length];
    Form[] forms = new Form[types.length];
    nodes[types.length - 1] = root;
    for (int slot = types.length - 1; slot >= 0; slot--) {
      Form form = nodes[slot].form();
      int first = firstOperands[slot];
      if (nodes[slot].type() != types[slot]
          || form.arity() != firstOperands[slot + 1] - first
          || !isLike(form, slot)) {
        return null;
      }
      forms[slot] = form;
      for (int i = 0; i < form.arity(); i++) {
        Node known = nodes[operands[first + i]];
        if (known == null) {
          nodes[operands[first + i]] = form.operand(i);
        } else if (!known.equals(form.operand(i))) {
          return null;
        }
      }
    }
    for (int i = 0; i < twins.length; i += 2) {
      if (nodes[twins[i]].equals(nodes[twins[i + 1]])) {
        return null;
      }
    }
    return new Walk(this, nodes, forms);
  }

  /** Equal operations on equal shapes give equal shapes, so only those of inputs are compared. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut: most operations are shared objects.
  private boolean isLike(Form form, int slot) {
    Operation operation = form.operation();
    Operation own = operations[slot];
    if (own instanceof Constant earlier) {
      return operation instanceof Constant constant
          && Outline.flagOf(constant, types[slot]) == Outline.flagOf(earlier, types[slot]);
    } else if (own == null) {
      return operation instanceof Stored && form.dims().equals(dims[slot]);
    }
    return form.isSettled() && (operation == own || own.equals(operation));
  }
}
