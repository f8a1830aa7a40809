package dev.tvec.llo.body;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Stage;
import dev.tvec.ir.Term;
import dev.tvec.mm.ElementType;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The element-wise work of a stage, as parts to run on each tile.
 *
 * @param registers their types; they are numbered after the streams
 * @param moves what is stored just as it was loaded, which takes no kernel
 * @param tail the piece that hands the ports to a sink in its own kernel; it is not among the parts
 * @param depth how deep its loops nest
 * @param work roughly the instructions for each position, counting one round of each loop
 */
public record Region(
    List<Stream> streams,
    List<ElementType> registers,
    List<Move> moves,
    List<Part> parts,
    @Nullable Piece tail,
    int depth,
    boolean draws,
    int work) {
  public record Move(Stream from, Stream to) {}

  /**
   * Expands and partitions a stage.
   *
   * @param ports the terms that the stage's consumers take at each position
   * @param fused whether they go to a {@link #tail}, and not to memory
   * @param unreachable the buffers that a kernel cannot gather from
   * @param variant tells its pieces from those of the stage's other regions
   */
  public static Region of(
      Fusion fusion,
      Stage stage,
      List<Term> ports,
      boolean fused,
      BitSet unreachable,
      int variant) {
    Expand expansion = new Expand(fusion, stage);
    return new Partition(fused, unreachable, variant)
        .run(expansion.run(ports), expansion.streams());
  }
}
