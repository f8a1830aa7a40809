package dev.tvec.llo;

import dev.tvec.ir.Distribution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a region does to one tile. A slot is that of the node whose fault is reported. */
public sealed interface Step permits Piece, Step.Gather, Step.Check, Step.Draw, Step.Loop {
  /** A bad index is a fault if there are {@code positions} to report it at. */
  record Gather(int slot, int buffer, Place indices, Place target, @Nullable Stream positions)
      implements Step {}

  record Check(int slot, Place values, Place bad, Stream positions) implements Step {}

  /** {@code key} holds the seed, the draw's number and the round, each in its first element. */
  record Draw(Distribution distribution, List<Place> key, Place target, Stream positions)
      implements Step {}

  /**
   * Runs {@code body}, then swaps each state with its next value, until the rounds are done or no
   * element is {@code active}.
   *
   * @param depth how many loops enclose it
   * @param roundsPerPass the most rounds that one run of the body does
   */
  record Loop(
      int slot,
      int depth,
      Place times,
      List<Place> states,
      List<Place> next,
      @Nullable Place active,
      int roundsPerPass,
      List<Step> body)
      implements Step {}
}
