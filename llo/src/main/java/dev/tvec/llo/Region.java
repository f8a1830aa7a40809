package dev.tvec.llo;

import dev.tvec.mm.ElementType;
import java.util.List;

/**
 * The element-wise work of a stage, as steps to run on each tile.
 *
 * @param registers their types; they are numbered after the streams
 * @param moves what is stored just as it was loaded, which takes no kernel
 * @param pieces how many of the steps are kernels
 * @param depth how deep its loops nest
 * @param work roughly the instructions for each position, counting one round of each loop
 */
public record Region(
    List<Stream> streams,
    List<ElementType> registers,
    List<Move> moves,
    List<Step> steps,
    int pieces,
    int depth,
    int work) {

  public record Move(Stream from, Stream to) {}
}
