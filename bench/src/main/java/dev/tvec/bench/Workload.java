package dev.tvec.bench;

import dev.tvec.lib.SparseMatrix.Form;

/** What is timed, and at which sizes. */
public enum Workload {
  ADD,
  EXPRESSION,
  MAX,
  SQRT,
  EXP,
  REDUCE,
  SCAN,
  GATHER,
  SCATTER,
  PACK,
  MULTI_REDUCE,
  MULTI_PREFIX,
  BLACK_SCHOLES,
  BINOMIAL,
  MONTE_CARLO,
  CONVOLUTION,
  COLLISIONS,
  CSR,
  CSC,
  SYMMETRIC_CSR,
  SYMMETRIC_CSC,
  MATMUL,
  SOFTMAX,
  LAYER_NORM,
  K_MEANS,
  ALL_PAIRS,
  BLEND_BYTES,
  HAVERSINE,
  GROUP_MOMENTS,
  PATH_LENGTHS,
  CHANGES,
  ORDER_TOTALS,
  DRAWDOWNS,
  EDGE_SOFTMAX,
  STANDARD_SCORES,
  SPARSE_TIMES_DENSE,
  EVEN_SEGMENTS,
  SEGMENTS_OF_TWO,
  ONE_SEGMENT,
  MOSTLY_EMPTY_SEGMENTS,
  POWER_LAW_SEGMENTS,
  FOUR_KEYS,
  TEN_MILLION_KEYS;

  /** The tables of the report. */
  enum Family {
    PRIMITIVES,
    APPLICATIONS,
    EVERYDAY,
    RAGGED,
    IRREGULAR
  }

  /** 100 elements; what the second-level caches hold; more than the last-level cache does. */
  public enum Size {
    SMALL,
    MEDIUM,
    LARGE
  }

  Family family() {
    if (compareTo(BLACK_SCHOLES) < 0) {
      return Family.PRIMITIVES;
    }
    if (compareTo(SOFTMAX) < 0) {
      return Family.APPLICATIONS;
    }
    if (compareTo(PATH_LENGTHS) < 0) {
      return Family.EVERYDAY;
    }
    return compareTo(EVEN_SEGMENTS) < 0 ? Family.RAGGED : Family.IRREGULAR;
  }

  /** The number of elements, options or paths; 0 if it is not timed at that size. */
  int count(Size size) {
    int[] counts =
        switch (family()) {
          case PRIMITIVES -> new int[] {100, 1 << 16, 1 << 23};
          case EVERYDAY -> new int[] {0, 0, 1 << 20};
          case RAGGED -> new int[] {0, 0, 1 << 22};
          case IRREGULAR -> new int[] {0, 0, this == TEN_MILLION_KEYS ? 10_000_000 : 2_000_000};
          case APPLICATIONS ->
              this == BINOMIAL
                  ? new int[] {1, 128, 2048}
                  : new int[] {
                    100, 1 << 16, this == MONTE_CARLO ? 1 << 18 : this == MATMUL ? 1 << 20 : 1 << 22
                  };
        };
    return counts[size.ordinal()];
  }

  /** How far, relatively, a peer's checksum may be from tvec's. */
  double tolerance(int count) {
    return this == MONTE_CARLO ? 2 / Math.sqrt(count) : 1e-3;
  }

  Problem problem(int n) {
    return switch (this) {
      case ADD -> Primitives.add(n);
      case EXPRESSION -> Primitives.expression(n);
      case MAX -> Primitives.max(n);
      case SQRT -> Primitives.sqrt(n);
      case EXP -> Primitives.exp(n);
      case REDUCE -> Primitives.reduce(n);
      case SCAN -> Primitives.scan(n);
      case GATHER -> Primitives.gather(n);
      case SCATTER -> Primitives.scatter(n);
      case PACK -> Primitives.pack(n);
      case MULTI_REDUCE -> Primitives.multiReduce(n, Primitives.KEYS);
      case MULTI_PREFIX -> Primitives.multiPrefix(n);
      case BLACK_SCHOLES -> Finance.blackScholes(n);
      case BINOMIAL -> Finance.binomial(n);
      case MONTE_CARLO -> Finance.monteCarlo(n);
      case CONVOLUTION -> Grids.convolution(n);
      case COLLISIONS -> Ragged.collisions(n);
      case CSR, CSC, SYMMETRIC_CSR, SYMMETRIC_CSC -> Ragged.sparse(n, Form.valueOf(name()));
      case MATMUL -> Grids.matmul(n);
      case SOFTMAX -> Everyday.softmax(n);
      case LAYER_NORM -> Everyday.layerNorm(n);
      case K_MEANS -> Everyday.kMeans(n);
      case ALL_PAIRS -> Everyday.allPairs(n);
      case BLEND_BYTES -> Grids.blend(n);
      case HAVERSINE -> Everyday.haversine(n);
      case GROUP_MOMENTS -> Everyday.groupMoments(n);
      case PATH_LENGTHS -> RaggedPrograms.pathLengths(n);
      case CHANGES -> RaggedPrograms.changes(n);
      case ORDER_TOTALS -> RaggedPrograms.orderTotals(n);
      case DRAWDOWNS -> RaggedPrograms.drawdowns(n);
      case EDGE_SOFTMAX -> RaggedPrograms.edgeSoftmax(n);
      case STANDARD_SCORES -> RaggedPrograms.standardScores(n);
      case SPARSE_TIMES_DENSE -> Ragged.sparseTimesDense(n);
      case EVEN_SEGMENTS -> Ragged.segments(n, _ -> 32);
      case SEGMENTS_OF_TWO -> Ragged.segments(n, _ -> 2);
      case ONE_SEGMENT -> Ragged.segments(n, _ -> n);
      case MOSTLY_EMPTY_SEGMENTS -> Ragged.segments(n, i -> Data.unit(i, 1) < 0.95 ? 0 : 32);
      case POWER_LAW_SEGMENTS -> Ragged.segments(n, Ragged::powerLaw);
      case FOUR_KEYS -> Primitives.multiReduce(n, 4);
      case TEN_MILLION_KEYS -> Primitives.multiReduce(n, n);
    };
  }
}
