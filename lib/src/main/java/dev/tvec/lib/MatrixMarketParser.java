package dev.tvec.lib;

import static dev.tvec.lib.DataFiles.quote;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** The entries of a Matrix Market file, counted from 0, with both triangles filled in. */
final class MatrixMarketParser {
  /** A compressed file may inflate to this, and to {@link #BYTES_PER_ENTRY} for each entry read. */
  private static final long BYTES_BESIDE_ENTRIES = 1 << 24;

  private static final long BYTES_PER_ENTRY = 256;
  private static final String UTF_8_MARK = "\u00ef\u00bb\u00bf";

  private enum Format {
    COORDINATE,
    ARRAY
  }

  private enum Field {
    REAL,
    DOUBLE,
    INTEGER,
    UNSIGNED_INTEGER,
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
  private long claimed;
  private long found;
  private long lineAboveDiagonal;
  private long lineBelowDiagonal;

  static MatrixMarketParser parse(Path file) throws IOException {
    try (SeekableByteChannel channel = DataFiles.open(file)) {
      // The first bytes decide, since a name that ends in .gz may hold plain text.
      byte[] start = Channels.newInputStream(channel).readNBytes(2);
      boolean compressed = Arrays.equals(start, new byte[] {0x1f, (byte) 0x8b});
      InputStream raw = Channels.newInputStream(channel.position(0));
      try (InputStream in = compressed ? new GZIPInputStream(raw, 1 << 16) : raw) {
        Fields fields = new Fields(file, in, compressed ? BYTES_BESIDE_ENTRIES : channel.size());
        MatrixMarketParser parser = new MatrixMarketParser(fields, channel.size(), compressed);
        parser.body();
        return parser;
      }
    } catch (ZipException | EOFException e) {
      throw new IOException(file + ": its gzip data is damaged or truncated: " + e.getMessage(), e);
    }
  }

  private MatrixMarketParser(Fields fields, long fileSize, boolean compressed) throws IOException {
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
    if (claimed
        > fileSize * (compressed ? DataFiles.BEST_COMPRESSION : 1) / (2L * fieldsPerEntry)) {
      throw fields.error(
          "truncated: the header claims "
              + claimed
              + " entries, more than "
              + fileSize
              + " bytes can hold");
    }
    long capacity = symmetry == Symmetry.GENERAL ? claimed : 2 * claimed;
    long most =
        compressed
            ? DataFiles.inflationLimit() / (2 * Integer.BYTES + Double.BYTES)
            : Long.MAX_VALUE;
    most = Math.min(most, DataFiles.LONGEST_ARRAY);
    if (capacity > most) {
      throw fields.error(capacity + " entries are more than the limit of " + most);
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
          "expected '%%MatrixMarket' in ASCII or UTF-8 text, plain or under gzip, but found "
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

  /** Reads the values of an array, up to those claimed. */
  private void list(DoubleStream.Builder listed) throws IOException {
    while (found < claimed) {
      startEntry();
      listed.add(value());
      fields.endLine("the value; an array has one on each line");
    }
  }

  /** An array lists each column downwards: whole, or from the diagonal, or from just below it. */
  private void array() throws IOException {
    DoubleStream.Builder listed = DoubleStream.builder();
    list(listed);
    boolean skipsDiagonal = symmetry == Symmetry.SKEW_SYMMETRIC;
    if (skipsDiagonal && fields.skipComments()) {
      skipsDiagonal = false;
      claimed += rows;
      list(listed);
    }
    PrimitiveIterator.OfDouble next = listed.build().iterator();
    for (int column = 0; next.hasNext(); column++) {
      int first = symmetry == Symmetry.GENERAL ? 0 : skipsDiagonal ? column + 1 : column;
      for (int row = first; row < rows; row++) {
        add(row, column, next.nextDouble());
      }
    }
  }

  private void body() throws IOException {
    if (isArray()) {
      array();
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
    fields.allowMore(BYTES_PER_ENTRY);
  }

  private double value() throws IOException {
    double value = fields.real("the value");
    if (field == Field.UNSIGNED_INTEGER && value < 0) {
      throw fields.error(
          "the value " + quote(fields.text()) + " is negative, but the field is unsigned");
    }
    if ((field == Field.INTEGER || field == Field.UNSIGNED_INTEGER) && !isExactInteger(value)) {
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
    if (symmetry == Symmetry.SKEW_SYMMETRIC && row == column) {
      if (value != 0) {
        throw fields.error("a skew-symmetric matrix has zeros on its diagonal, not " + value);
      }
      if (isArray()) {
        return;
      }
    }
    append(row, column, value);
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
