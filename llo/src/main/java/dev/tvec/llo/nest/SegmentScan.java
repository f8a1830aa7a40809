package dev.tvec.llo.nest;

import dev.tvec.spi.Value;
import java.util.List;

/** The scan of a segment, or of the leaf of one that lies in the box. */
final class SegmentScan implements SegmentLink {
  private final Folder folder;
  private final SegmentWires wires;
  private final int results;
  private final List<Integer> buffers;
  private final boolean saves;
  private final boolean continues;

  /**
   * Whether the order shows, so that a leaf starts afresh and the carry is put before each total.
   */
  private final boolean adds;

  private List<Value> carry = List.of();

  /**
   * Takes no scalars.
   *
   * @param results its first operand; after the results come the totals that it {@code saves}
   * @param buffers the results' numbers in the plan
   * @param continues whether a segment from an earlier box goes on from those totals, and not
   *     afresh
   */
  SegmentScan(
      Folder folder,
      SegmentWires wires,
      int results,
      List<Integer> buffers,
      boolean saves,
      boolean continues) {
    this.folder = folder;
    this.wires = wires;
    this.results = results;
    this.buffers = buffers;
    this.saves = saves;
    this.continues = continues;
    this.adds = continues && (folder.fold.rounds() || !folder.fold.isBuiltIn());
  }

  @Override
  public List<Value> start(NestWriter nest, Segment segment) {
    carry =
        continues
            ? folder.select(
                segment.continues(nest.builder()),
                folder.span(results + folder.width).load(),
                folder.identity())
            : folder.identity();
    return adds ? folder.identity() : carry;
  }

  private List<Value> shown(NestWriter nest, Segment segment, List<Value> total) {
    if (!adds) {
      return total;
    }
    List<Value> carried = folder.combine(carry, total);
    return folder.fold.isBuiltIn()
        ? carried
        : folder.select(segment.continues(nest.builder()), carried, total);
  }

  @Override
  public List<Value> next(
      NestWriter nest, Segment segment, List<Value> before, List<Value> element) {
    List<Value> after = folder.combine(before, element);
    List<Value> shown = shown(nest, segment, folder.fold.exclusive() ? before : after);
    for (int i = 0; i < folder.width; i++) {
      wires.write(nest, buffers.get(i), results + i, shown.get(i));
    }
    return after;
  }

  @Override
  public void finish(NestWriter nest, Segment segment, List<Value> total) {
    if (saves) {
      folder.span(results + folder.width).store(shown(nest, segment, total));
    }
  }
}
