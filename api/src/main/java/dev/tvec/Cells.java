package dev.tvec;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** Prints the values of a preview at one width, with NumPy's choice of digits. */
final class Cells {
  private static final int MOST_DECIMALS = 8;

  private Cells() {}

  /** A value that stands {@code alone} gets no padding, and all its digits. */
  static List<String> of(TVec<?> values, boolean alone) {
    return switch (values) {
      case Bool flags ->
          Arrays.stream(flags.toI32().copyOut())
              .mapToObj(flag -> flag == 0 ? "False" : alone ? "True" : " True")
              .toList();
      case Real<?> reals -> reals(reals.toF64().copyOut(), reals instanceof F32, alone);
      default -> aligned(Arrays.stream(values.toI64().copyOut()).mapToObj(Long::toString).toList());
    };
  }

  private static List<String> aligned(List<String> cells) {
    int width = cells.stream().mapToInt(String::length).max().orElse(0);
    return cells.stream().map(cell -> " ".repeat(width - cell.length()) + cell).toList();
  }

  private static List<String> reals(double[] values, boolean single, boolean alone) {
    DoubleSummaryStatistics sizes =
        Arrays.stream(values)
            .filter(value -> value != 0 && Double.isFinite(value))
            .map(Math::abs)
            .summaryStatistics();
    boolean scientific =
        sizes.getMax() >= (single ? 1e6 : alone ? 1e16 : 1e8)
            || sizes.getMin() < 1e-4
            || sizes.getMax() / sizes.getMin() > 1000;
    List<BigDecimal> shortest =
        Arrays.stream(values)
            .map(value -> Double.isFinite(value) ? Math.abs(value) : 0)
            .mapToObj(
                size ->
                    new BigDecimal(single ? Float.toString((float) size) : Double.toString(size)))
            .map(
                size ->
                    (alone
                            ? size
                            : scientific
                                ? size.round(
                                    new MathContext(1 + MOST_DECIMALS, RoundingMode.HALF_EVEN))
                                : size.setScale(MOST_DECIMALS, RoundingMode.HALF_EVEN))
                        .stripTrailingZeros())
            .toList();
    int decimals =
        shortest.stream()
            .mapToInt(
                size -> scientific ? size.precision() - 1 : Math.max(size.scale(), alone ? 1 : 0))
            .max()
            .orElse(0);
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      BigDecimal size = shortest.get(i);
      int own = scientific || alone ? decimals : Math.max(size.scale(), 0);
      String digits =
          String.format(Locale.ROOT, (alone ? "%." : "%#.") + own + (scientific ? "e" : "f"), size)
              + " ".repeat(decimals - own);
      cells.add(
          Double.isNaN(values[i])
              ? "nan"
              : (Math.copySign(1, values[i]) < 0 ? "-" : "")
                  + (Double.isInfinite(values[i]) ? "inf" : digits));
    }
    return aligned(cells);
  }
}
