package dev.tvec.lib;

import static dev.tvec.lib.DataFiles.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;

/** A text file as lines of fields that blanks separate. Memory is bounded, whatever it holds. */
final class Fields {
  /** A double's exact decimal expansion has up to 1,077 characters. */
  private static final int LONGEST_FIELD = 2048;

  private static final int END = -1;

  private final Path file;
  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int filled;
  private long allowance;
  private final byte[] field = new byte[LONGEST_FIELD];
  private int length;
  private int next;
  private long line = 1;

  /** Reads at most about {@code allowance} bytes. */
  Fields(Path file, InputStream in, long allowance) throws IOException {
    this.file = file;
    this.in = in;
    this.allowance = allowance;
    advance();
  }

  void allowMore(long bytes) {
    allowance += bytes;
  }

  long line() {
    return line;
  }

  /** Moves to the next field, over blank lines; false at the end of the file. */
  boolean skipBlankLines() throws IOException {
    for (skipBlanks(); next == '\n' || next == '\r'; skipBlanks()) {
      boolean carriageReturn = next == '\r';
      advance();
      if (next != END && !(carriageReturn && next == '\n')) {
        line++;
      }
    }
    return next != END;
  }

  /** As {@link #skipBlankLines}, and over comments too. */
  boolean skipComments() throws IOException {
    while (skipBlankLines() && next == '%') {
      while (!atLineEnd()) {
        advance();
      }
    }
    return next != END;
  }

  /** Refuses anything more on this line, but for a comment. */
  void endLine(String expected) throws IOException {
    skipBlanks();
    if (!atLineEnd() && next != '%') {
      throw error("found " + quote(word("")) + " after " + expected);
    }
  }

  String word(String what) throws IOException {
    scan(what);
    return text();
  }

  /** A whole number from {@code least} to {@code most}. */
  long whole(String what, long least, long most) throws IOException {
    scan(what);
    int start = skipSign(0);
    if (start == length || skipDigits(start) < length) {
      throw error(what + " is " + quote(text()) + ", not a whole number");
    }
    long value = 0;
    for (int i = start; i < length && value <= most; i++) {
      value = value * 10 + (field[i] - '0');
    }
    value = field[0] == '-' ? -value : value;
    if (value < least || value > most) {
      throw error(what + " is " + quote(text()) + ", outside " + least + " to " + most);
    }
    return value;
  }

  /** A number as C, Fortran or Python prints it. Java's own parser would also take "1f". */
  double real(String what) throws IOException {
    scan(what);
    int start = skipSign(0);
    int point = skipDigits(start);
    int end = point < length && field[point] == '.' ? skipDigits(point + 1) : point;
    if (point == start && end <= point + 1) {
      return special(what, start);
    }
    String number = new String(field, 0, end, ISO_8859_1);
    if (end < length) {
      boolean lettered = "eEdD".indexOf(field[end]) >= 0;
      int exponent = lettered ? end + 1 : end;
      int digits = skipSign(exponent);
      // Fortran drops the letter to make room for a third digit: 0.1+100.
      boolean bare = end > point && digits > exponent && length - digits == 3;
      if (!(lettered || bare) || digits == length || skipDigits(digits) < length) {
        throw notNumber(what);
      }
      number += "e" + new String(field, exponent, length - exponent, ISO_8859_1);
    }
    double value = Double.parseDouble(number);
    if (Double.isInfinite(value)) {
      throw error(what + " is " + quote(text()) + ", too large for a double");
    }
    return value;
  }

  private double special(String what, int start) throws IOException {
    return switch (text().substring(start).toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "infinity" ->
          field[0] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      default -> throw notNumber(what);
    };
  }

  private IOException notNumber(String what) {
    return error(what + " is " + quote(text()) + ", not a number such as -1.5 or 2e-3");
  }

  /** The field that was read last. */
  String text() {
    return new String(field, 0, length, ISO_8859_1);
  }

  IOException error(String cause) {
    return new IOException(file + ", line " + line + ": " + cause);
  }

  private void scan(String what) throws IOException {
    skipBlanks();
    for (length = 0; !atLineEnd() && !atBlank(); advance()) {
      if (length == LONGEST_FIELD) {
        throw error(quote(text()) + " is too long for " + what);
      }
      field[length++] = (byte) next;
    }
    if (length == 0) {
      throw error((next == END ? "truncated: the file" : "the line") + " ends before " + what);
    }
  }

  private int skipSign(int at) {
    return at < length && (field[at] == '+' || field[at] == '-') ? at + 1 : at;
  }

  private int skipDigits(int from) {
    int at = from;
    while (at < length && field[at] >= '0' && field[at] <= '9') {
      at++;
    }
    return at;
  }

  private void skipBlanks() throws IOException {
    while (atBlank()) {
      advance();
    }
  }

  private boolean atBlank() {
    return next == ' ' || next == '\t';
  }

  private boolean atLineEnd() {
    return next == '\n' || next == '\r' || next == END;
  }

  private void advance() throws IOException {
    if (position == filled) {
      refill();
    }
    next = position < filled ? buffer[position++] & 0xFF : END;
  }

  private void refill() throws IOException {
    if (allowance < 0) {
      throw error(
          "it inflates to far more text than its entries need; unpack it to read it anyway");
    }
    position = 0;
    filled = in.readNBytes(buffer, 0, buffer.length);
    allowance -= filled;
  }
}
