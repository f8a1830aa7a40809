package dev.tvec.hlo;

import dev.tvec.ir.Detail;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a stage reaches a term: the views and broadcasts between the stage's positions and the
 * term's. Equal paths of one stage are the same object.
 */
public final class Path {
  private final Stage stage;
  private final @Nullable Path parent;
  private final @Nullable Term view;
  private final Term target;
  private final Map<Integer, Path> children = new HashMap<>();
  private final boolean uniform;
  private final boolean repeats;
  private final boolean linear;
  private final boolean flattened;

  /** The start: a stage's own positions, or, for a single element, position 0 everywhere. */
  Path(Stage stage, Term target, boolean repeats) {
    this.stage = stage;
    this.parent = null;
    this.view = null;
    this.target = target;
    this.uniform = target.shape().isSingle();
    this.repeats = repeats;
    this.linear = true;
    this.flattened = false;
  }

  private Path(Path parent, @Nullable Term view, Term target) {
    this.stage = parent.stage;
    this.parent = parent;
    this.view = view;
    this.target = target;
    this.uniform = parent.uniform;
    this.repeats =
        parent.repeats
            || view == null
            || (view.kind() == Kind.WINDOWS && !view.has(Detail.Flag.APART));
    this.linear = parent.linear && view != null && isLinear(view);
    this.flattened =
        parent.flattened
            || (view != null && view.kind() == Kind.WINDOWS)
            || (view != null && view.kind() == Kind.RESHAPE && !view.has(Detail.Flag.KEEPS_AXES));
  }

  /** Whether a view's positions are its operand's, plus a constant. */
  static boolean isLinear(Term view) {
    return view.kind() == Kind.RESHAPE || view.has(Detail.Flag.ONE_RUN);
  }

  /** The path to {@code operand}, where this one reaches its {@code user}. */
  public Path to(Term user, Term operand) {
    if (operand.shape().isSingle()) {
      return stage.single(operand);
    }
    if (user.kind().isView() && user.kind() != Kind.BROADCAST) {
      return through(user, operand);
    }
    return operand.isShapedLike(user) ? this : child(~operand.shape().number(), null, operand);
  }

  /** The path through {@code view}, even where a single element lies beyond it. */
  public Path through(Term view, Term operand) {
    return child(view.slot(), view, operand);
  }

  private Path child(int key, @Nullable Term step, Term operand) {
    Path child = children.get(key);
    if (child == null) {
      child = new Path(this, step, operand);
      children.put(key, child);
    }
    return child;
  }

  Stage stage() {
    return stage;
  }

  public @Nullable Path parent() {
    return parent;
  }

  /** The last step; null for a broadcast. */
  public @Nullable Term view() {
    return view;
  }

  /** A term with the shape that this path ends in. */
  public Term target() {
    return target;
  }

  /** Whether all positions lead to one element. */
  public boolean isUniform() {
    return uniform;
  }

  /** Whether each position leads to itself. */
  boolean isIdentity() {
    return parent == null && !repeats;
  }

  /** Whether many positions lead to each element. */
  boolean repeats() {
    return repeats;
  }

  /** Whether consecutive positions lead to consecutive elements. */
  boolean isLinear() {
    return linear;
  }

  /** Whether a reshape or windows have mixed the axes, so that only linear steps can follow. */
  boolean isFlattened() {
    return flattened;
  }
}
