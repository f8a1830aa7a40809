package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.checked;
import static dev.tvec.frontend.derive.Algebra.isAt;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.sub;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.AwaitsValues.Extent;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs of neighbouring elements, given by offsets. */
public final class SegmentLevel implements Level {
  private final Node offsets;

  /** 0 to the total, as {@code I64}: it carries a length that may not be known yet. */
  private final Node extent;

  /** Whether the total comes from a vector's shape, and so costs no evaluation. */
  private final boolean bound;

  /** Shared by the levels that binding makes of one level. */
  private final Object origin;

  // Racy on purpose. Reusing the checked offsets lets the engine keep them, so they are checked
  // once.
  private @Nullable SegmentLevel lastBinding;

  private SegmentLevel(Node offsets, Node extent, boolean bound, Object origin) {
    this.offsets = offsets;
    this.extent = extent;
    this.bound = bound;
    this.origin = origin;
  }

  /** From {@link SegmentOffsets}, whose total is whatever they end with. */
  public static SegmentLevel of(Node offsets) {
    Node extent = Node.of(new Extent(), I64, offsets);
    return new SegmentLevel(offsets, extent, false, new Object());
  }

  /** From offsets that are known to end at the length of {@code values}. */
  public static SegmentLevel fitting(Node offsets, Node values) {
    return new SegmentLevel(offsets, Views.coordinates(I64, values, 0), true, new Object());
  }

  @Override
  public Node node() {
    return offsets;
  }

  Node extent() {
    return extent;
  }

  @Override
  public Level with(List<Node> nodes, Node values) {
    return fitting(nodes.getFirst(), values);
  }

  @Override
  public boolean isSameAs(Level other) {
    return other instanceof SegmentLevel level
        && (origin.equals(level.origin) || offsets.equals(level.offsets));
  }

  @Override
  public Over over() {
    return new Over(new Scope.Segments(), offsets);
  }

  @Override
  public SegmentLevel segments() {
    return this;
  }

  @Override
  public Node groups() {
    return Slices.allButOne(offsets, 0);
  }

  /** Where each segment ends, which is where the next one starts. */
  Node ends() {
    return Slices.allButOne(offsets, 1);
  }

  @Override
  public Node lengths() {
    return sub(ends(), groups());
  }

  @Override
  public Node spread(Node perGroup) {
    return later(
        "distribute",
        perGroup.type(),
        extent.dims(),
        SegmentLevel::distributed,
        perGroup,
        offsets,
        extent);
  }

  private static Node distributed(List<Node> operands) {
    Node perGroup = operands.get(0);
    return Node.of(
        new Operation.Distribute(operands.get(2).dims().length()),
        perGroup.type(),
        perGroup,
        operands.get(1));
  }

  /**
   * The elements at flat positions, each of which lies in the segment of the element that has it.
   */
  Node lookUpNearby(Node values, Node positions) {
    return Node.of(
        new Operation.Gather(null),
        values.type(),
        values,
        Gathers.narrowed(positions, values),
        offsets);
  }

  @Override
  public Node groupwise(
      String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work) {
    return work.apply(values, this);
  }

  @Override
  public Node positions() {
    return sub(extent, spread(offsets));
  }

  @Override
  public Level boundTo(String operator, Node values) {
    Dims dims = values.dims();
    if (dims.isKnown() && dims.equals(extent.dims())) {
      return this;
    }
    if (bound && dims.isKnown() && extent.dims().isKnown()) {
      throw Shapes.mismatch(operator, dims, extent.dims(), "must be equal, to share a nesting");
    }
    SegmentLevel last = lastBinding;
    if (last != null && dims.isKnown() && dims.equals(last.extent.dims())) {
      return last;
    }
    Site site = Site.ofCaller();
    Node wanted = Views.coordinates(I64, values, 0);
    // Waiting for the total leaves the offsets the same node, and work fuses only if it shares
    // them.
    // A traced function must not wait for a value, so there the check makes a copy.
    Node[] operands =
        bound || offsets.traces().isEmpty()
            ? new Node[] {offsets, wanted, extent}
            : new Node[] {offsets, wanted};
    Node fitted = later(operator, I64, offsets.dims(), in -> ending(operator, site, in), operands);
    SegmentLevel binding = new SegmentLevel(fitted, wanted, true, origin);
    if (dims.isKnown()) {
      lastBinding = binding;
    }
    return binding;
  }

  /**
   * Operands: offsets, a node of the total that they need and, if known, one of the total they
   * have.
   */
  private static Node ending(String operator, Site site, List<Node> operands) {
    Node offsets = operands.get(0);
    long total = operands.get(1).dims().length();
    if (operands.size() > 2 && operands.get(2).dims().length() == total) {
      return offsets;
    }
    long entries = offsets.dims().length();
    Node misses = and(isAt(entries - 1, entries), apply(Operator.NE, offsets, total));
    String complaint = "must be " + total + ", the length of what is nested";
    return checked(
        offsets,
        misses,
        new Fault(Fault.Kind.ARGUMENT, operator, "the last offset", complaint, site));
  }

  @Override
  public Level packed(Node keep, Node packed) {
    return fitting(SegmentOffsets.summing(Aggregates.count(keep, over())), packed);
  }

  @Override
  public Level doubled(Node doubled) {
    return fitting(apply(Operator.SHL, offsets, 1), doubled);
  }

  @Override
  public Node grouped(Node values) {
    return values;
  }

  @Override
  public String toString() {
    return (isShaped(offsets) ? String.valueOf(offsets.dims().length() - 1) : "?") + " segments";
  }
}
