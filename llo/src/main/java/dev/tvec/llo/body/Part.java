package dev.tvec.llo.body;

import dev.tvec.ir.Distribution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a region does to one tile. */
public sealed interface Part permits Piece, Part.LookUp, Part.Draw, Part.Loop {
  /** A gather from memory that no kernel can reach. A bad index gives zero. */
  record LookUp(int buffer, Place indices, Place target) implements Part {}

  /** {@code key} holds the seed, the draw's number and the round, each in its first element. */
  record Draw(Distribution distribution, List<Place> key, Place target, Stream positions)
      implements Part {}

  /**
   * Runs {@code body}, then swaps each state with its next value, until the rounds are done or no
   * element is {@code active}.
   *
   * @param slot that of the loop's node
   * @param depth how many loops enclose it
   * @param inKernel whether the body is one piece, which can run many rounds in one call
   */
  record Loop(
      int slot,
      int depth,
      Place times,
      List<Place> states,
      List<Place> next,
      @Nullable Place active,
      boolean inKernel,
      List<Part> body)
      implements Part {}
}
