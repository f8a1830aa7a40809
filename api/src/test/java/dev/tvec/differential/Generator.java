package dev.tvec.differential;

import java.util.List;

/** A way from seeds to programs. */
enum Generator {
  /** Any steps of the whole API. */
  GENERAL,
  /** One loop nest of those that the compiler treats specially; see {@link LoopNests}. */
  NESTS,
  /** A chain of work within segments or keys; see {@link RaggedNests}. */
  RAGGED;

  List<Integer> lengths(long seed, int variant, boolean large) {
    return switch (this) {
      case GENERAL -> Script.lengths(seed, variant, large);
      case RAGGED -> RaggedNests.lengths(seed, variant, large);
      case NESTS -> LoopNests.lengths(seed, variant, large);
    };
  }

  Script draw(long seed, List<Integer> lengths, int twist) {
    return switch (this) {
      case GENERAL -> Script.draw(seed, lengths, twist);
      case RAGGED -> RaggedNests.draw(seed, lengths, twist);
      case NESTS -> LoopNests.draw(seed, lengths, twist);
    };
  }
}
