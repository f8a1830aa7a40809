package dev.tvec.llo.nest;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Operation;
import dev.tvec.llo.body.Place;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Wiring;
import dev.tvec.spi.Value;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The wiring of the stages that share a loop over a segment. What one writes, the next takes from a
 * register; a distribution is one value for the whole loop; a shift is an address.
 */
public final class SegmentWires implements Wiring {
  private final CallSignature signature;
  private final Segment.Source segments;
  private final Set<Stream> numbers = new HashSet<>();
  private final Map<Stream, ShiftRead> shifts = new LinkedHashMap<>();
  private final BitSet passing = new BitSet();
  private final Map<Integer, Value> written = new HashMap<>();
  private @Nullable Bins bins;
  private @Nullable Segment segment;
  private @Nullable LaneGroup lanes;

  /** {@code offsets} is their number among the nest's operands. */
  public SegmentWires(CallSignature signature, int offsets) {
    this.signature = signature;
    this.segments = new Segment.Source(signature, offsets);
  }

  /**
   * Says that a stream's operand is its source, and no tile. {@code shift} is null for a
   * distribution.
   */
  public void follow(Stream stream, Operation.@Nullable SegmentShift shift) {
    signature.note(stream.index());
    if (shift != null) {
      shifts.put(stream, new ShiftRead(signature, shift));
    } else if (stream.buffer() < 0) {
      numbers.add(stream);
    }
  }

  /** Says that nothing outside the loop reads this buffer of the plan. */
  public void pass(int buffer) {
    signature.note(~buffer);
    passing.set(buffer);
  }

  void checkKeysBy(Bins keyed) {
    bins = keyed;
  }

  Segment enter(NestWriter nest, boolean cut) {
    return segment = segments.current(nest, cut);
  }

  /** How far any shift reads from its position. */
  Value reach(NestWriter nest) {
    Value reach = nest.zero();
    for (ShiftRead shift : shifts.values()) {
      reach = nest.max(reach, shift.reach(nest));
    }
    return reach;
  }

  /**
   * Starts on another position, or on {@code group}, which has {@link #reach} positions of the box
   * on both sides.
   */
  void moveOn(@Nullable LaneGroup group) {
    written.clear();
    lanes = group;
  }

  /** Hands on an element of a buffer of the plan, and stores it unless that is needless. */
  void write(NestWriter nest, int buffer, int operand, Value value) {
    written.put(buffer, value);
    if (!passing.get(buffer)) {
      nest.store(operand, 0, value);
    }
  }

  @Override
  public Value load(NestWriter nest, Stream stream, int operand, int copy) {
    ShiftRead shift = shifts.get(stream);
    if (shift != null) {
      return lanes != null
          ? shift.contiguous(nest, requireNonNull(segment), operand, lanes)
          : shift.value(nest, requireNonNull(segment), operand);
    } else if (numbers.contains(stream)) {
      return nest.number(operand, copy);
    }
    Value passed = written.get(stream.buffer());
    return passed != null ? passed : nest.load(operand, copy);
  }

  @Override
  public void store(NestWriter nest, Place target, int operand, int copy, Value value) {
    if (target instanceof Stream stream) {
      write(nest, stream.buffer(), operand, value);
    } else {
      nest.store(operand, copy, value);
    }
  }

  @Override
  public Value fails(NestWriter nest, int slot, Value value, Value bad) {
    return bins == null ? bad : bins.fails(nest, slot, value, bad);
  }
}
