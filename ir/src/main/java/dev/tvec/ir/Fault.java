package dev.tvec.ir;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * How to report a mistake in the data, as in "gather: index 77 at position 1 is out of range".
 *
 * @param operator the API method that the user called
 * @param noun what the offending value is, such as "index"
 * @param complaint what is wrong with it, such as "is out of range"
 * @param places if present, the complaint is the whole message, and {@code {0}} in it is the first
 *     coordinate in this shape
 */
public record Fault(
    Kind kind, String operator, String noun, String complaint, Site site, @Nullable Dims places) {
  public Fault(Kind kind, String operator, String noun, String complaint, Site site) {
    this(kind, operator, noun, complaint, site, null);
  }

  /** The exception that a fault becomes. */
  public enum Kind {
    INDEX,
    ARITHMETIC,
    ARGUMENT
  }

  /** The exception of a gather or a check that found {@code value} at {@code position}. */
  public static RuntimeException of(Form form, long position, long value) {
    return form.operation() instanceof Operation.Gather gather
        ? requireNonNull(gather.fault())
            .at(position, value, " for length " + form.operand(0).dims().length())
        : ((Operation.Check) form.operation()).fault().at(position, value, "");
  }

  /** The exception for {@code value} at {@code position}; {@code detail} follows the complaint. */
  public RuntimeException at(long position, long value, String detail) {
    String message =
        places == null
            ? "%s: %s %s at position %s %s%s"
                .formatted(operator, noun, value, position, complaint, detail)
            : complaint;
    for (int axis = 0; places != null && axis < places.rank(); axis++) {
      message =
          message.replace(
              "{" + axis + "}", Long.toString(position / places.stride(axis) % places.get(axis)));
    }
    message += " (called at " + site + ")";
    return switch (kind) {
      case INDEX -> new IndexOutOfBoundsException(message);
      case ARITHMETIC -> new ArithmeticException(message);
      case ARGUMENT -> new IllegalArgumentException(message);
    };
  }
}
