package dev.tvec.bench.accuracy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints the table of docs/accuracy.md, and fails if a function misses a tolerance. */
public final class AccuracySweep {
  private static final String USAGE =
      """
      usage: ./tvec accuracy [--stride N] [--whole N] [--samples N] [FUNCTION...]
        --stride N   sweep one run of floats in every N (default 1: all floats)
        --whole N    but sweep all floats up to this magnitude
        --samples N  the random arguments for F64 and for two floats (default 4194304)
      The functions are\s""";

  private final List<MathFunction> functions = new ArrayList<>();
  private int stride = 1;
  private int whole;
  private int samples = 1 << 22;
  private boolean tolerable = true;

  private AccuracySweep(String[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      switch (arguments[i]) {
        case "--stride" -> stride = count(arguments, ++i);
        case "--whole" -> whole = count(arguments, ++i);
        case "--samples" -> samples = count(arguments, ++i);
        default -> functions.add(named(arguments[i]));
      }
    }
    if (functions.isEmpty()) {
      functions.addAll(List.of(MathFunction.values()));
    }
  }

  private static int count(String[] arguments, int i) {
    if (i == arguments.length || !arguments[i].matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(arguments[i - 1] + " needs a count from 1 to 999999999");
    }
    return Integer.parseInt(arguments[i]);
  }

  private static MathFunction named(String label) {
    return Arrays.stream(MathFunction.values())
        .filter(function -> function.label().equals(label))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no function '" + label + "'"));
  }

  private void printTable() {
    StringBuilder head = new StringBuilder("| Function |");
    for (String type : List.of("F32", "F64")) {
      for (int tolerance : Worst.TOLERANCES) {
        head.append(' ').append(type).append(", ").append(tolerance).append(" |");
      }
    }
    System.out.println(head);
    System.out.println("| --- |" + " ---: |".repeat(2 * Worst.TOLERANCES.length));
    for (MathFunction function : functions) {
      int count = function.isSpecialFunction() ? Math.ceilDiv(samples, 16) : samples;
      List<Worst> singles =
          function.isBinary() || function.isSpecialFunction()
              ? Sampling.measure(function, true, count)
              : FloatSweep.measure(function, whole, stride);
      List<Worst> doubles = Sampling.measure(function, false, count);
      System.out.println(
          "| `"
              + function.label()
              + "` |"
              + cells("F32", function, singles)
              + cells("F64", function, doubles));
    }
  }

  private String cells(String type, MathFunction function, List<Worst> levels) {
    StringBuilder cells = new StringBuilder();
    for (Worst level : levels) {
      cells.append(' ').append(level).append(" |");
      if (!level.isTolerable()) {
        tolerable = false;
        System.err.println(
            type
                + " "
                + level.place(function)
                + " is off by "
                + level
                + " ulps, with "
                + level.bound
                + " allowed");
      }
    }
    return cells.toString();
  }

  public static void main(String[] arguments) {
    AccuracySweep sweep;
    try {
      sweep = new AccuracySweep(arguments);
    } catch (IllegalArgumentException mistake) {
      System.err.println(mistake.getMessage());
      System.err.println(
          USAGE + Arrays.stream(MathFunction.values()).map(MathFunction::label).toList());
      System.exit(2);
      return;
    }
    sweep.printTable();
    System.exit(sweep.tolerable ? 0 : 1);
  }
}
