package dev.tvec.lib;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tvec.Bool;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Real;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;

/**
 * Reads and writes Matrix Market files: coordinate or array; real, integer, unsigned-integer or
 * pattern; general, symmetric or skew-symmetric. A pattern's entries are 1, and entries at one
 * place add. A file may be under gzip, and is written so if its name ends in {@code .gz}.
 *
 * <p>A malformed or unsupported file is an {@link IOException} that names the file, the line and
 * the cause. A write replaces the file in one step, so after any failure an existing one is intact.
 */
public final class MatrixMarket {
  private MatrixMarket() {}

  /** The whole matrix in CSR form. Zeros that a coordinate file lists stay; an array's do not. */
  public static SparseMatrix<F64> read(Path file) throws IOException {
    return sparse(MatrixMarketParser.parse(file));
  }

  private static SparseMatrix<F64> sparse(MatrixMarketParser parsed) {
    I32 row = I32.wrap(parsed.rowIndex).slice(0, parsed.count);
    I32 column = I32.wrap(parsed.columnIndex).slice(0, parsed.count);
    F64 values = F64.wrap(parsed.values).slice(0, parsed.count);
    if (parsed.isArray()) {
      Bool keep = values.ne(0);
      row = row.pack(keep);
      column = column.pack(keep);
      values = values.pack(keep);
    }
    return SparseMatrix.ofTriplets(parsed.rows, parsed.columns, row, column, values);
  }

  /** The whole matrix as a vector of rank 2. */
  public static F64 readDense(Path file) throws IOException {
    MatrixMarketParser parsed = MatrixMarketParser.parse(file);
    long size = (long) parsed.rows * parsed.columns;
    if (size > DataFiles.LONGEST_ARRAY) {
      throw new IOException(
          "%s: %d by %d is too large to hold densely; use MatrixMarket.read"
              .formatted(file, parsed.rows, parsed.columns));
    }
    if (!parsed.isArray()) {
      return sparse(parsed).toDense();
    }
    double[] dense = new double[(int) size];
    for (int e = 0; e < parsed.count; e++) {
      dense[parsed.rowIndex[e] * parsed.columns + parsed.columnIndex[e]] = parsed.values[e];
    }
    return F64.wrap(dense).reshape(parsed.rows, parsed.columns);
  }

  /**
   * Writes a coordinate file, which is symmetric if the matrix's form is. Values read back exactly.
   */
  public static void write(Path file, SparseMatrix<?> matrix) throws IOException {
    int[] row = matrix.rowIndex().copyOut();
    int[] column = matrix.columnIndex().copyOut();
    double[] values = matrix.values().toF64().copyOut();
    boolean symmetric = matrix.form().isSymmetric();
    write(
        file,
        "coordinate real " + (symmetric ? "symmetric" : "general"),
        matrix.rows() + " " + matrix.columns() + " " + values.length,
        values.length,
        e -> {
          boolean mirror = symmetric && row[e] < column[e]; // The format wants the lower triangle.
          return ((mirror ? column : row)[e] + 1)
              + " "
              + ((mirror ? row : column)[e] + 1)
              + " "
              + values[e];
        });
  }

  /** Writes a vector of rank 2, or a flat one as a column, to an array file. */
  public static void write(Path file, Real<?> matrix) throws IOException {
    long[] dims = Operands.denseDims("MatrixMarket.write", matrix);
    if (dims.length != 1 && dims.length != 2) {
      throw new IllegalArgumentException(
          "MatrixMarket.write: needs rank 1 or 2, not shape " + Arrays.toString(dims));
    }
    double[] values = matrix.toF64().transpose().copyOut();
    String sizes = dims[0] + " " + (dims.length == 2 ? dims[1] : 1);
    write(file, "array real general", sizes, values.length, e -> Double.toString(values[e]));
  }

  private static void write(
      Path file, String kind, String sizes, int count, IntFunction<String> entry)
      throws IOException {
    DataFiles.replace(
        file,
        channel -> {
          OutputStream raw = Channels.newOutputStream(channel);
          OutputStream bytes =
              file.toString().endsWith(".gz") ? new GZIPOutputStream(raw, 1 << 16) : raw;
          Writer out = new BufferedWriter(new OutputStreamWriter(bytes, US_ASCII));
          out.write("%%MatrixMarket matrix " + kind + "\n" + sizes + "\n");
          for (int e = 0; e < count; e++) {
            out.append(entry.apply(e)).append('\n');
          }
          out.flush();
          if (bytes instanceof GZIPOutputStream gzip) {
            gzip.finish();
          }
        });
  }
}
