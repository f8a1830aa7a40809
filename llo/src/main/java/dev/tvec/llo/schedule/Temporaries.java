package dev.tvec.llo.schedule;

import dev.tvec.hlo.Fusion;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The buffers of a plan, and after them those that its tasks add to pass totals to each other. */
final class Temporaries {
  final Placement placement;
  final List<ElementType> types = new ArrayList<>();
  final List<Long> lengths = new ArrayList<>();

  private final BitSet gathered;

  /** For a buffer that kernels cannot write, the array that has its elements for now. */
  final Map<Integer, Integer> standIns = new HashMap<>();

  Temporaries(Fusion fusion, long[] bufferLengths, Placement placement, BitSet gathered) {
    this.gathered = gathered;
    this.placement = placement;
    for (Fusion.Buffer buffer : fusion.buffers()) {
      add(buffer.type(), bufferLengths[types.size()]);
    }
  }

  int add(ElementType type, long length) {
    types.add(type);
    lengths.add(length);
    return types.size() - 1;
  }

  ElementType type(int buffer) {
    return types.get(buffer);
  }

  long length(int buffer) {
    return lengths.get(buffer);
  }

  /** Whether its array has just its length. */
  boolean isExact(int buffer) {
    return gathered.get(buffer)
        && !placement.segments().get(buffer)
        && !placement.loose().get(buffer)
        && !standIns.containsKey(buffer);
  }

  int size() {
    return types.size();
  }
}
