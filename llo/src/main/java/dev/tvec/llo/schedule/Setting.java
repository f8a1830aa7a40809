package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.body.PieceBody;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import java.util.List;
import java.util.Set;

/**
 * What lowering one stage needs to know, and may add to.
 *
 * @param chained whether it gets a range of its first axis at a time, on one thread
 * @param regular whether a box has all of each short axis, and a few rows of each long one
 * @param notes why parts of it are slower than they could be, for people
 */
record Setting(
    Bound bound,
    Workspace space,
    CallSignature.Linker linker,
    int threads,
    boolean chained,
    boolean regular,
    Set<String> notes)
    implements PieceBody.Sources {
  @Override
  public int local(int buffer) {
    return space.local(buffer);
  }

  @Override
  public long length(int buffer) {
    return space.plan.length(buffer);
  }

  @Override
  public boolean isExact(int buffer) {
    return space.plan.isExact(buffer);
  }

  @Override
  public boolean isWindow(int buffer) {
    return space.isWindow(buffer);
  }

  /** The same for another task of the stage. */
  Setting apart() {
    return new Setting(bound, new Workspace(space.plan), linker, threads, false, true, notes);
  }

  /** The same for boxes of any shape. */
  Setting irregular() {
    return new Setting(bound, space, linker, threads, chained, false, notes);
  }

  long blockLength() {
    return Sharing.blockLength(
        bound.domain.length(), bound.work(), chained ? 1 : threads, !bound.loops());
  }

  /** How many blocks to make if each costs something. */
  long dearBlocks() {
    return Sharing.dearBlocks(bound.work(), chained ? 1 : threads);
  }

  Placement placement() {
    return space.plan.placement;
  }

  Nest nest(CallSignature signature, Cell cell, Nest.Loops loops, List<Operand> operands) {
    return new Nest(signature, cell, loops, operands, space);
  }

  /** A component of the results of the stage's consumers. */
  Operand result(int component, long[] lengths, long[] strides) {
    return space.operand(bound.result(component), Access.affine(lengths, strides));
  }
}
