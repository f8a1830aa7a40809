package dev.tvec.lib;

import static dev.tvec.lib.DataFiles.quote;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;

/** The entries of a Matrix Market file, counted from 0, with both triangles filled in. */
final class MatrixMarketParser {
  static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;
  private static final String UTF_8_MARK = "\u00ef\u00bb\u00bf";

  private enum Format {
    COORDINATE,
    ARRAY
  }

  private enum Field {
    REAL,
    DOUBLE,
    INTEGER,
    PATTERN
  }

  private enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW_SYMMETRIC
  }

  final int rows;
  final int columns;
  final int[] rowIndex;
  final int[] columnIndex;
  final double[] values;

  /** How much of each array is in use. */
  int count;

  private final Fields fields;
  private final Format format;
  private final Field field;
  private final Symmetry symmetry;
  private final long claimed;
  private long found;
  private long lineAboveDiagonal;
  private long lineBelowDiagonal;

  static MatrixMarketParser parse(Path file) throws IOException {
    try (FileChannel channel = DataFiles.open(file)) {
      MatrixMarketParser parser = new MatrixMarketParser(new Fields(file, channel), channel.size());
      parser.body();
      return parser;
    }
  }

  private MatrixMarketParser(Fields fields, long fileSize) throws IOException {
    this.fields = fields;
    banner();
    format = choose("the format", Format.values());
    field = choose("the field", Field.values());
    symmetry = choose("the symmetry", Symmetry.values());
    fields.endLine("the banner's five words");
    if (field == Field.PATTERN && (format == Format.ARRAY || symmetry == Symmetry.SKEW_SYMMETRIC)) {
      throw fields.error("a pattern has no values, so it cannot be an array or skew-symmetric");
    }

    fields.skipComments();
    rows = (int) fields.whole("the number of rows", 0, SparseMatrix.LONGEST_SIDE);
    columns = (int) fields.whole("the number of columns", 0, SparseMatrix.LONGEST_SIDE);
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw fields.error(
          "a " + name(symmetry) + " matrix is square, not " + rows + " by " + columns);
    }
    claimed =
        format == Format.ARRAY
            ? arrayEntries()
            : fields.whole("the number of entries", 0, Long.MAX_VALUE / 16);
    fields.endLine(format == Format.ARRAY ? "an array's rows and columns" : "the three sizes");

    // Each field takes at least a digit and a separator.
    int fieldsPerEntry = format == Format.ARRAY ? 1 : field == Field.PATTERN ? 2 : 3;
    if (claimed > fileSize / (2L * fieldsPerEntry)) {
      throw fields.error(
          "truncated: the header claims "
              + claimed
              + " entries, more than "
              + fileSize
              + " bytes can hold");
    }
    long capacity = symmetry == Symmetry.GENERAL ? claimed : 2 * claimed;
    if (capacity > LONGEST_ARRAY) {
      throw fields.error(capacity + " entries are more than the limit of " + LONGEST_ARRAY);
    }
    rowIndex = new int[(int) capacity];
    columnIndex = new int[(int) capacity];
    values = new double[(int) capacity];
  }

  boolean isArray() {
    return format == Format.ARRAY;
  }

  private void banner() throws IOException {
    if (!fields.skipBlankLines()) {
      throw fields.error("the file is empty");
    }
    String first = fields.word("the banner");
    String word = first.startsWith(UTF_8_MARK) ? first.substring(UTF_8_MARK.length()) : first;
    // Passing the banner to printf as its format halves the percent signs.
    if (!word.equalsIgnoreCase("%%MatrixMarket") && !word.equalsIgnoreCase("%MatrixMarket")) {
      throw fields.error(
          "expected '%%MatrixMarket' in uncompressed ASCII or UTF-8 text, but found "
              + quote(first));
    }
    String object = fields.word("the word 'matrix'");
    if (!object.equalsIgnoreCase("matrix")) {
      throw fields.error("the object " + quote(object) + " is not supported; use matrix");
    }
  }

  private <E extends Enum<E>> E choose(String what, E[] choices) throws IOException {
    String word = fields.word(what);
    StringJoiner names = new StringJoiner(", ");
    for (E choice : choices) {
      if (name(choice).equalsIgnoreCase(word)) {
        return choice;
      }
      names.add(name(choice));
    }
    throw fields.error(what + " " + quote(word) + " is not supported; use one of " + names);
  }

  private static String name(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private long arrayEntries() {
    return switch (symmetry) {
      case GENERAL -> (long) rows * columns;
      case SYMMETRIC -> rows * (rows + 1L) / 2;
      case SKEW_SYMMETRIC -> rows * (rows - 1L) / 2;
    };
  }

  /** An array lists each column from this row down. */
  private int firstRow(int column) {
    return switch (symmetry) {
      case GENERAL -> 0;
      case SYMMETRIC -> column;
      case SKEW_SYMMETRIC -> column + 1;
    };
  }

  private void body() throws IOException {
    for (int column = 0; isArray() && found < claimed; column++) {
      for (int row = firstRow(column); row < rows; row++) {
        startEntry();
        add(row, column, value());
        fields.endLine("the value; an array has one on each line");
      }
    }
    while (found < claimed) {
      startEntry();
      int row = (int) fields.whole("the row", 1, rows) - 1;
      int column = (int) fields.whole("the column", 1, columns) - 1;
      add(row, column, field == Field.PATTERN ? 1 : value());
      fields.endLine(field == Field.PATTERN ? "a pattern's row and column" : "the entry's value");
    }
    if (fields.skipComments()) {
      throw fields.error("the header claims " + claimed + " entries, but more follow");
    }
  }

  private void startEntry() throws IOException {
    if (!fields.skipComments()) {
      throw fields.error("truncated: the file ends after " + found + " of " + claimed + " entries");
    }
    found++;
  }

  private double value() throws IOException {
    double value = fields.real("the value");
    if (field == Field.INTEGER && !isExactInteger(value)) {
      throw fields.error(
          "the value "
              + quote(fields.text())
              + " is not an integer that a double holds exactly;"
              + " declare the field as real to round it");
    }
    return value;
  }

  private boolean isExactInteger(double value) {
    if (Math.abs(value) < 0x1p53) {
      return value == Math.rint(value);
    }
    return Double.isFinite(value) && new BigDecimal(value).toPlainString().equals(fields.text());
  }

  private void add(int row, int column, double value) throws IOException {
    append(row, column, value);
    if (symmetry == Symmetry.SKEW_SYMMETRIC && row == column && value != 0) {
      throw fields.error("a skew-symmetric matrix has zeros on its diagonal, not " + value);
    }
    if (symmetry == Symmetry.GENERAL || row == column) {
      return;
    }
    if (row < column) {
      lineAboveDiagonal = fields.line();
    } else {
      lineBelowDiagonal = fields.line();
    }
    // Mirroring a file that already has both triangles would double it.
    if (lineAboveDiagonal > 0 && lineBelowDiagonal > 0) {
      throw fields.error(
          "this entry and the one on line "
              + Math.min(lineAboveDiagonal, lineBelowDiagonal)
              + " are on opposite sides of the diagonal; list one triangle, or declare the matrix general");
    }
    append(
        /* row= */ column, /* column= */ row, symmetry == Symmetry.SYMMETRIC ? value : 0 - value);
  }

  private void append(int row, int column, double value) {
    rowIndex[count] = row;
    columnIndex[count] = column;
    values[count++] = value;
  }
}
