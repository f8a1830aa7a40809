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
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Elements that stay in place, each with the key of its group. */
public final class KeyLevel implements Level {
  /** The offsets of the groups have one entry more, and an {@code int} must count them. */
  private static final int MAXIMUM_COUNT = Integer.MAX_VALUE - 1;

  /** The count of a level whose number of keys depends on data. */
  public static final int LAZY = -2;

  private final Node keys;
  private final int count;

  /** If the count is lazy: a flat node with an element for each key. */
  private final @Nullable Node groups;

  // Racy on purpose. Each costs a pass over the keys, and the engine keeps nodes that are reused.
  private @Nullable Node lengths;
  private @Nullable SegmentLevel segments;
  private @Nullable Node destinations;

  KeyLevel(Node keys, int count) {
    this(keys, count, null);
  }

  private KeyLevel(Node keys, int count, @Nullable Node groups) {
    this.keys = keys;
    this.count = count;
    this.groups = groups;
  }

  /** From valid keys, of which there are as many kinds as {@code groups} has elements. */
  static KeyLevel oneForEach(Node keys, Node groups) {
    return new KeyLevel(keys, LAZY, groups);
  }

  private KeyLevel rekeyed(Node others) {
    return new KeyLevel(others, count, groups);
  }

  /** What {@code work} makes of the operands and of this level, once its count is known. */
  public List<Node> whenCounted(
      String operator,
      List<Promise> results,
      List<Node> operands,
      BiFunction<KeyLevel, List<Node>, List<Node>> work) {
    if (groups == null) {
      return work.apply(this, operands);
    }
    List<Node> all = new ArrayList<>(nodes());
    all.addAll(operands);
    return Algebra.laterAll(
        operator,
        results,
        all,
        in ->
            work.apply(
                new KeyLevel(in.get(0), Math.toIntExact(in.get(1).dims().length())),
                in.subList(2, in.size())));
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

  /** The number of keys, or {@link #LAZY}. */
  public int count() {
    return count;
  }

  @Override
  public Node node() {
    return keys;
  }

  @Override
  public List<Node> nodes() {
    return groups == null ? List.of(keys) : List.of(keys, groups);
  }

  @Override
  public Level with(List<Node> nodes, Node values) {
    return new KeyLevel(nodes.getFirst(), count, groups == null ? null : nodes.getLast());
  }

  @Override
  public boolean isSameAs(Level other) {
    return other instanceof KeyLevel level && nodes().equals(level.nodes()) && count == level.count;
  }

  @Override
  public Over over() {
    return new Over(new Scope.Keys(count), keys, groups == null ? null : this);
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
    return groups != null ? groups : Algebra.index(I32, count);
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
    return fitted.equals(keys) ? this : rekeyed(fitted);
  }

  @Override
  public Level packed(Node keep, Node packed) {
    return rekeyed(Packs.packLike(keys, keep, packed));
  }

  @Override
  public Level doubled(Node doubled) {
    Node halves = apply(Operator.SHR, Views.coordinates(I64, doubled, 0), 1);
    return rekeyed(lookUp(keys, halves));
  }

  /** Key {@code k} becomes {@code 2k} where {@code first} is true, and {@code 2k + 1} elsewhere. */
  public KeyLevel split(Node first) {
    Node halves =
        add(apply(Operator.SHL, keys, 1), Nodes.convert(Nodes.apply(Operator.NOT, first), I32));
    if (groups != null) {
      return oneForEach(halves, Views.coordinates(I32, Slices.concat(0, groups, groups), 0));
    }
    requireCount("split", 2L * count);
    return new KeyLevel(halves, 2 * count);
  }

  @Override
  public Node grouped(Node values) {
    return Algebra.permuted(values, destinations());
  }

  /** The inverse of {@link #grouped}. */
  public Node ungrouped(Node values) {
    return lookUp(values, destinations());
  }

  @Override
  public Node groupwise(
      String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work) {
    List<Promise> results = List.of(new Promise(type, values.dims()));
    if (groups != null) {
      return whenCounted(
              operator,
              results,
              List.of(values),
              (level, in) -> List.of(level.groupwise(operator, in.getFirst(), type, work)))
          .getFirst();
    }
    return SparseKeys.without(
            operator,
            results,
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
    return (groups == null ? String.valueOf(count) : "?") + " keys";
  }
}
