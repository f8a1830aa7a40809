package dev.tvec.frontend.derive;

import dev.tvec.ir.Dims;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A specification in Einstein's notation, checked against its operands' shapes. The axes of an
 * ellipsis get digits as labels.
 *
 * @param inputs a label for each axis of each operand
 */
record Subscripts(List<String> inputs, String output, Dims result) {
  private static final Pattern TERM = Pattern.compile("[a-zA-Z]*(\\.\\.\\.)?[a-zA-Z]*");
  private static final String ELLIPSIS = "...";
  private static final String DIGITS = "01234567";

  static Subscripts of(String specification, List<Dims> shapes) {
    Function<String, RuntimeException> refusal =
        why ->
            new IllegalArgumentException(
                "einsum: \"" + specification + "\" on the shapes " + shapes + " " + why);
    String[] sides = specification.replace(" ", "").split("->", -1);
    if (sides.length != 2) {
      throw refusal.apply("needs one \"->\" before the result's labels");
    }
    String[] terms = sides[0].split(",", -1);
    if (terms.length != shapes.size()) {
      throw refusal.apply("names " + terms.length + " operands");
    }
    for (String term : (sides[0] + "," + sides[1]).split(",", terms.length + 1)) {
      if (!TERM.matcher(term).matches()) {
        throw refusal.apply("may have only letters and one \"...\" in \"" + term + "\"");
      }
    }
    List<String> inputs = new ArrayList<>();
    Map<Character, Long> lengths = new HashMap<>();
    int widest = 0;
    for (String term : terms) {
      Dims dims = shapes.get(inputs.size());
      int unnamed = dims.rank() - term.replace(ELLIPSIS, "").length();
      if (unnamed < 0 || (unnamed > 0 && !term.contains(ELLIPSIS))) {
        throw refusal.apply("needs a label for each axis of " + dims);
      }
      widest = Math.max(widest, unnamed);
      inputs.add(spelled(term, unnamed));
      measure(inputs.getLast(), dims, lengths, refusal);
    }
    if (widest > 0 && !sides[1].contains(ELLIPSIS)) {
      throw refusal.apply("needs \"...\" in its result too");
    }
    String output = spelled(sides[1], widest);
    long[] result = new long[output.length()];
    for (int axis = 0; axis < result.length; axis++) {
      char label = output.charAt(axis);
      Long length = lengths.get(label);
      if (length == null || output.indexOf(label) < axis) {
        throw refusal.apply(
            length == null
                ? "has " + label + " in its result alone"
                : "has " + label + " twice in its result");
      }
      result[axis] = length;
    }
    return new Subscripts(inputs, output, Views.limited("einsum", () -> Dims.of(result)));
  }

  private static String spelled(String term, int unnamed) {
    return term.replace(ELLIPSIS, DIGITS.substring(DIGITS.length() - unnamed));
  }

  /** A length of 1 broadcasts between operands, but not within one. */
  private static void measure(
      String labels,
      Dims dims,
      Map<Character, Long> lengths,
      Function<String, RuntimeException> refusal) {
    for (int axis = 0; axis < dims.rank(); axis++) {
      char label = labels.charAt(axis);
      long length = dims.get(axis);
      long known = lengths.getOrDefault(label, 1L);
      long own = dims.get(labels.indexOf(label));
      if (differ(own, length) || (known != 1 && length != 1 && differ(known, length))) {
        throw refusal.apply(
            "gives "
                + (Character.isDigit(label) ? "an axis of \"...\"" : label)
                + " the lengths "
                + (differ(own, length) ? own : known)
                + " and "
                + length);
      }
      lengths.put(label, known == 1 || (known == Dims.UNKNOWN && length != 1) ? length : known);
    }
  }

  private static boolean differ(long one, long other) {
    return one != other && one != Dims.UNKNOWN && other != Dims.UNKNOWN;
  }
}
