package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.mm.ElementType.BOOL;
import static dev.tvec.mm.ElementType.I32;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Elements that stay in place, each with the key of its group. */
public final class KeyLevel implements Level {
  /** The offsets of the groups have one entry more, and an {@code int} must count them. */
  private static final int MAXIMUM_COUNT = Integer.MAX_VALUE - 1;

  private final Node keys;
  private final int count;

  // Racy on purpose. Each costs a pass over the keys, and the engine keeps nodes that are reused.
  private @Nullable Node lengths;
  private @Nullable SegmentLevel segments;
  private @Nullable Node destinations;

  KeyLevel(Node keys, int count) {
    this.keys = keys;
    this.count = count;
  }

  /** From a user's flat keys, which it checks. */
  public static KeyLevel of(Node keys, long count) {
    requireCount("byKey", count);
    Node wide = Algebra.widened(keys);
    String complaint = "is out of range for " + count + " keys";
    Fault fault =
        new Fault(Fault.Kind.INDEX, "byKey", "key", complaint, Site.unlessWithin(keys, 0, count));
    Node valid = Algebra.checked(wide, Algebra.outside(wide, count), fault);
    return new KeyLevel(Nodes.convert(valid, I32), (int) count);
  }

  /** From keys that are behind their checks already. */
  public static KeyLevel trusting(Node keys, int count) {
    return new KeyLevel(keys, count);
  }

  /** The same groups, perhaps without the empty ones. The keys' length must be known. */
  public KeyLevel occupied() {
    return SparseKeys.areSparse(count, keys.dims().length())
        ? SparseKeys.renumbered(List.of(keys)).getFirst()
        : this;
  }

  private static void requireCount(String operator, long count) {
    if (count < 0 || count > MAXIMUM_COUNT) {
      throw new IllegalArgumentException(
          operator + ": the number of keys must be from 0 to " + MAXIMUM_COUNT + ", not " + count);
    }
  }

  public int count() {
    return count;
  }

  @Override
  public Node node() {
    return keys;
  }

  @Override
  public Level with(Node node, Node values) {
    return new KeyLevel(node, count);
  }

  @Override
  public boolean isSameAs(Level other) {
    return other instanceof KeyLevel level && keys.equals(level.keys) && count == level.count;
  }

  @Override
  public Over over() {
    return new Over(new Scope.Keys(count), keys);
  }

  private Node everyElement() {
    return Views.spreadLike(number(BOOL, 1), keys);
  }

  @Override
  public Node lengths() {
    Node node = lengths;
    if (node == null) {
      node = Aggregates.count(everyElement(), over());
      lengths = node;
    }
    return node;
  }

  @Override
  public SegmentLevel segments() {
    SegmentLevel level = segments;
    if (level == null) {
      level = SegmentLevel.fitting(SegmentOffsets.summing(lengths()), keys);
      segments = level;
    }
    return level;
  }

  @Override
  public Node groups() {
    return Algebra.index(I32, count);
  }

  @Override
  public Node spread(Node perGroup) {
    return perGroup.form().operation() instanceof Operation.Index
        ? Nodes.convert(keys, perGroup.type())
        : lookUp(perGroup, keys);
  }

  @Override
  public Node positions() {
    Node ones = Aggregates.ones(everyElement());
    return Nodes.convert(Aggregates.scan(Operator.ADD, ones, over(), true), I64);
  }

  private Node destinations() {
    Node node = destinations;
    if (node == null) {
      node = Gathers.narrowed(add(lookUp(segments().node(), keys), positions()), keys);
      destinations = node;
    }
    return node;
  }

  @Override
  public Level boundTo(String operator, Node values) {
    Node fitted = Algebra.matching(operator, keys, values);
    return fitted.equals(keys) ? this : new KeyLevel(fitted, count);
  }

  @Override
  public Level packed(Node keep, Node packed) {
    return new KeyLevel(Packs.packLike(keys, keep, packed), count);
  }

  @Override
  public Level doubled(Node doubled) {
    Node halves = apply(Operator.SHR, Views.coordinates(I64, doubled, 0), 1);
    return new KeyLevel(lookUp(keys, halves), count);
  }

  /** Key {@code k} becomes {@code 2k} where {@code first} is true, and {@code 2k + 1} elsewhere. */
  public KeyLevel split(Node first) {
    requireCount("split", 2L * count);
    Node second = Nodes.convert(Nodes.apply(Operator.NOT, first), I32);
    return new KeyLevel(add(apply(Operator.SHL, keys, 1), second), 2 * count);
  }

  @Override
  public Node grouped(Node values) {
    return Algebra.permuted(values, destinations());
  }

  @Override
  public Node groupwise(
      String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work) {
    return SparseKeys.without(
            operator,
            List.of(new Promise(type, values.dims())),
            List.of(this),
            List.of(values),
            (levels, in) -> {
              KeyLevel level = levels.getFirst();
              Node done = work.apply(level.grouped(in.getFirst()), level.segments());
              return List.of(lookUp(done, level.destinations()));
            })
        .getFirst();
  }

  @Override
  public String toString() {
    return count + " keys";
  }
}
