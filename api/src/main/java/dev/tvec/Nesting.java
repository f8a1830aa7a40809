package dev.tvec;

import dev.tvec.engine.Evaluator;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.Level;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.SegmentOffsets;
import dev.tvec.frontend.derive.Uniques;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How the elements of a flat vector form groups: segments of neighbours, or keys. Immutable.
 *
 * <p>Its data is checked when a result that needs it is evaluated. Keep and reuse a nesting: it is
 * then not checked again, and vectors that share it need not compare their nestings.
 */
public final class Nesting {
  /** The innermost first. Each of the others deals the groups of the one before it. */
  private final List<Level> levels;

  Nesting(Level level) {
    this(List.of(level));
  }

  private Nesting(List<Level> levels) {
    this.levels = List.copyOf(levels);
    for (Level level : this.levels) {
      Evaluator.built(level.node());
    }
  }

  /** Segments of these lengths, which may be 0 but not negative. */
  public static Nesting ofLengths(Integral<?> lengths) {
    Node flat = Require.flat("ofLengths", "the lengths", lengths);
    return new Nesting(SegmentLevel.of(SegmentOffsets.ofLengths(flat, Site.ofCaller())));
  }

  /** Segment {@code s} runs from {@code offsets[s]} to {@code offsets[s + 1]}; the first is 0. */
  public static Nesting ofOffsets(Integral<?> offsets) {
    Node flat = Require.flat("ofOffsets", "the offsets", offsets);
    return new Nesting(SegmentLevel.of(SegmentOffsets.ofOffsets(flat, Site.ofCaller())));
  }

  /** A segment starts at the first element, and at every other whose flag is true. */
  public static Nesting ofFlags(Bool starts) {
    Node flat = Require.flat("ofFlags", "the flags", starts);
    return new Nesting(SegmentLevel.fitting(SegmentOffsets.ofFlags(flat), flat));
  }

  /** Element {@code i} stays in place, in the group {@code keys[i]}: 0 to {@code keyCount - 1}. */
  public static Nesting byKey(Integral<?> keys, long keyCount) {
    return new Nesting(KeyLevel.of(Require.flat("byKey", "the keys", keys), keyCount));
  }

  /**
   * Keyed by each element's position in {@code values.unique()}. The number of keys is lazy, and
   * another number never has a function traced again.
   */
  public static Nesting byValue(Num<?> values) {
    return new Nesting(Uniques.keys(Require.flat("byValue", "the values", values)));
  }

  /** Each element's key, or the number of its innermost segment; flat. */
  public I64 keys() {
    Level level = innermost();
    return new I64(
        level instanceof KeyLevel
            ? Nodes.convert(level.node(), ElementType.I64)
            : level.spread(Views.coordinates(ElementType.I64, level.groups(), 0)),
        null,
        null);
  }

  /** The number of elements in each innermost segment, or with each key; flat. */
  public I64 lengths() {
    return new I64(innermost().lengths(), null, null);
  }

  /** Where each innermost segment starts, and then the total; for keys, after {@code group()}. */
  public I64 offsets() {
    return new I64(innermost().segments().node(), null, null);
  }

  Level innermost() {
    return levels.getFirst();
  }

  List<Level> levels() {
    return levels;
  }

  /** The nesting of a result with one element for each innermost group. */
  @Nullable Nesting outer() {
    return levels.size() == 1 ? null : new Nesting(levels.subList(1, levels.size()));
  }

  /** With another innermost level, of as many groups. */
  Nesting withInnermost(Level level) {
    if (level.equals(innermost())) {
      return this;
    }
    List<Level> changed = new ArrayList<>(levels);
    changed.set(0, level);
    return new Nesting(changed);
  }

  /** With an innermost level in which each group has become two. */
  Nesting withHalves(Level halves) {
    List<Level> changed = new ArrayList<>(levels);
    changed.set(0, halves);
    if (levels.size() > 1) {
      changed.set(1, levels.get(1).doubled(halves.groups()));
    }
    return new Nesting(changed);
  }

  Nesting boundTo(String operator, Node values) {
    return withInnermost(innermost().boundTo(operator, values));
  }

  Nesting inside(Nesting outer) {
    Level outermost = levels.getLast();
    if (outermost instanceof KeyLevel) {
      throw new IllegalArgumentException(
          "nest: only segments can be grouped, not the keys of " + this + "; call group first");
    }
    List<Level> all = new ArrayList<>(levels);
    all.addAll(outer.boundTo("nest", outermost.groups()).levels);
    return new Nesting(all);
  }

  /** The offsets or keys of each level. */
  List<Node> nodes() {
    List<Node> nodes = new ArrayList<>();
    for (Level level : levels) {
      nodes.addAll(level.nodes());
    }
    return nodes;
  }

  /** A nesting of this kind on {@code values}, from stand-ins for {@link #nodes} that fit them. */
  Nesting withNodes(Node values, List<Node> nodes) {
    List<Level> rebuilt = new ArrayList<>();
    int next = 0;
    for (Level level : levels) {
      Node dealt = rebuilt.isEmpty() ? values : rebuilt.getLast().groups();
      rebuilt.add(level.with(nodes.subList(next, next + level.nodes().size()), dealt));
      next += level.nodes().size();
    }
    return new Nesting(rebuilt);
  }

  boolean hasKeys() {
    for (Level level : levels) {
      if (level instanceof KeyLevel) {
        return true;
      }
    }
    return false;
  }

  /** For each level, its number of keys, or -1 for segments. */
  List<Integer> kind() {
    List<Integer> kind = new ArrayList<>();
    for (Level level : levels) {
      kind.add(level instanceof KeyLevel keys ? keys.count() : -1);
    }
    return kind;
  }

  /** Whether only their data can tell the two apart. A lazy number of keys may prove to be any. */
  boolean mayEqual(Nesting other) {
    List<Integer> mine = kind();
    List<Integer> theirs = other.kind();
    boolean may = mine.size() == theirs.size();
    for (int i = 0; may && i < mine.size(); i++) {
      int least = Math.min(mine.get(i), theirs.get(i));
      may =
          mine.get(i).equals(theirs.get(i))
              || (least == KeyLevel.LAZY && Math.max(mine.get(i), theirs.get(i)) >= 0);
    }
    return may;
  }

  /** Its levels, as in "4 segments in 2 segments". Evaluates nothing. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" in ");
    for (Level level : levels) {
      text.add(level.toString());
    }
    return text.toString();
  }
}
