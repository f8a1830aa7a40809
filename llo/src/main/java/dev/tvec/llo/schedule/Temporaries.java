package dev.tvec.llo.schedule;

import dev.tvec.hlo.Fusion;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;

/** The buffers of a plan, and after them those that its tasks add to pass totals to each other. */
final class Temporaries {
  final Placement placement;
  final List<ElementType> types = new ArrayList<>();
  final List<Long> lengths = new ArrayList<>();

  Temporaries(Fusion fusion, long[] bufferLengths, Placement placement) {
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

  int size() {
    return types.size();
  }
}
