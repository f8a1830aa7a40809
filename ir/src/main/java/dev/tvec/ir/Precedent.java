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

  /** Each is compared with every other. */
  private static final int MOST_SOURCES = 24;

  final int[] firstOperands;
  final int[] operands;
  final Key structure;
  final Key geometry;

  /** Null for an input. */
  private final @Nullable Operation[] operations;

  private final ElementType[] types;
  private final Dims[] dims;

  /** The slots of the inputs and generators. Where two slots share a node, two of these do. */
  private final int[] sources;

  private Precedent(Outline outline, int[] sources) {
    this.sources = sources;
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
    int[] sources = new int[MOST_SOURCES + 1];
    int count = 0;
    for (int slot = 0; suits && slot < walk.size(); slot++) {
      Operation operation = walk.form(slot).operation();
      if (operation instanceof Stored
          || operation instanceof Operation.Index
          || operation instanceof Operation.Random) {
        sources[count++] = slot;
      }
      suits = isPlain(operation) && count <= MOST_SOURCES;
    }
    return suits ? new Precedent(outline, Arrays.copyOf(sources, count)) : null;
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
   * The walk beneath {@code root}, if its graph is like this one. Only what comes from constants
   * alone may be in two slots.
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
    return areApart(nodes) ? new Walk(this, nodes, forms) : null;
  }

  /** A graph that shares more deserves a plan of its own. */
  private boolean areApart(Node[] nodes) {
    boolean apart = true;
    for (int i = 1; i < sources.length; i++) {
      for (int k = 0; k < i; k++) {
        apart &= !nodes[sources[i]].equals(nodes[sources[k]]);
      }
    }
    return apart;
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
