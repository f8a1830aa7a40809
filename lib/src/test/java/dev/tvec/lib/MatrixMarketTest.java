package dev.tvec.lib;

import static dev.tvec.lib.Rejections.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.lib.SparseMatrix.Form;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixMarketTest {
  private static final String CLEAN =
      """
      %%MatrixMarket matrix coordinate real general
      % a comment
      2 3 3
      2 1 -250
      1 3 0.5
      1 1 1
      """;

  @TempDir Path folder;

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("a.mtx"), text, ISO_8859_1);
  }

  /** A slash stands for the end of a line. */
  private Path matrix(String lines) throws IOException {
    return file("%%MatrixMarket matrix " + lines.replace('/', '\n'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      coordinate real general/2 2 3/1 2 1.5/2 1 4/1 2 2;          0 3.5 4 0
      coordinate integer symmetric/2 2 2/1 1 7/2 1 -3;            7 -3 -3 0
      coordinate real symmetric/2 2 3/1 2 1/1 2 2/2 2 5;          0 3 3 5
      coordinate integer skew-symmetric/2 2 1/2 1 3;              0 -3 3 0
      coordinate pattern general/2 2 2/1 2/2 2;                   0 1 0 1
      coordinate pattern symmetric/2 2 2/2 1/1 1;                 1 1 1 0
      coordinate real general/1 2 0;                              0 0
      coordinate integer general/1 1 1/1 1 9007199254740992;      9007199254740992
      array real general/2 3/1/2/3/0/5/6;                         1 3 5 2 0 6
      array integer symmetric/3 3/1/2/3/4/5/6;                    1 2 3 2 4 5 3 5 6
      array real skew-symmetric/3 3/1/2/0;                        0 -1 -2 1 0 0 2 0 0
      array real skew-symmetric/3 3/0/1/2/0/4/0;                  0 -1 -2 1 0 -4 2 4 0
      coordinate real skew-symmetric/2 2 3/1 1 0/2 1 3/2 2 0;     0 -3 3 0
      coordinate unsigned-integer general/1 2 1/1 2 4294967295;   0 4294967295
      array real general/1 6/nan/-Inf/.5/5./0.1+101/-0.0;         NaN -Infinity 0.5 5 1e100 -0.0
      """)
  void readsEachKind(String lines, String values) throws IOException {
    double[] expected = Stream.of(values.split(" ")).mapToDouble(Double::parseDouble).toArray();
    assertArrayEquals(expected, MatrixMarket.readDense(matrix(lines)).copyOut());
    assertArrayEquals(
        expected, MatrixMarket.read(matrix(lines)).toDense().copyOut(), Double.MIN_VALUE);
  }

  @Test
  void readsFilesAsPeopleSaveThem() throws IOException {
    for (String text :
        List.of(
            CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.toUpperCase(Locale.ROOT),
            "\n" + CLEAN.replace("\n", " \n\n  "),
            CLEAN.replace(" ", "\t"),
            CLEAN.strip(),
            "\357\273\277" + CLEAN.replace("comment", "caf\303\251"),
            CLEAN.replace("-250", "-2.5D+02").replace("0.5", "+5d-1"),
            CLEAN.replace("0.5\n", "0.5 % half\n% more\n"),
            CLEAN.replace("2 3 3", "2 3 4").replace("2 1 -250", "2 1 -200\n2 1 -50"))) {
      F64 dense = MatrixMarket.readDense(file(text));
      assertArrayEquals(new long[] {2, 3}, dense.dims(), text);
      assertArrayEquals(new double[] {1, 0, 0.5, -250, 0, 0}, dense.copyOut(), text);
      assertEquals(3, MatrixMarket.read(file(text)).values().length(), text);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      coordinate complex general/1 1 0                       | 1 | the field 'complex' is not supported
      coordinate real hermitian/1 1 0                        | 1 | use one of general, symmetric, skew-symmetric
      coordinate real/1 1 0                                  | 1 | ends before the symmetry
      array pattern general/1 1                              | 1 | a pattern has no values
      coordinate real general/                               | 1 | truncated
      coordinate real general/9 9 2000000000/1 1 1           | 2 | claims 2000000000 entries
      array real general/2000000000 2000000000/1             | 2 | claims 4000000000000000000 entries
      coordinate real general/99999999999999999999999 1 0    | 2 | outside 0 to 2000000000
      coordinate real general/-1 1 0                         | 2 | outside 0 to 2000000000
      coordinate real symmetric/2 3 0                        | 2 | square, not 2 by 3
      coordinate real general/2 2 2/1 1 1/                   | 3 | ends after 1 of 2 entries
      coordinate real general/2 2 1/1 1                      | 3 | truncated: the file ends before the value
      coordinate real general/2 2 1/1 1 1//2 2 1             | 5 | claims 1 entries, but more follow
      coordinate real general/2 2 1/0 1 1                    | 3 | the row is '0', outside 1 to 2
      coordinate real general/2 2 1/1 3 1                    | 3 | the column is '3', outside 1 to 2
      coordinate real general/2 2 1/1 1 1,5                  | 3 | '1,5', not a number
      coordinate real general/2 2 1/1 1 1f                   | 3 | '1f', not a number
      coordinate real general/2 2 1/1 1 1e                   | 3 | '1e', not a number
      coordinate real general/2 2 1/1 1 1-2                  | 3 | '1-2', not a number
      coordinate real general/2 2 1/1 1 1e999                | 3 | too large
      coordinate real general/2 2 1/1 1 1 2                  | 3 | found '2' after
      coordinate integer general/2 2 1/1 1 1.5               | 3 | not an integer
      coordinate integer general/2 2 1/1 1 9007199254740993  | 3 | holds exactly
      coordinate real skew-symmetric/2 2 1/1 1 1             | 3 | zeros on its diagonal
      array real skew-symmetric/2 2/0/1/5                    | 5 | zeros on its diagonal
      array real skew-symmetric/3 3/0/1/2/0                  | 6 | ends after 4 of 6 entries
      coordinate unsigned-integer general/2 2 1/1 1 -1       | 3 | is negative
      coordinate real symmetric/2 2 2/2 1 1/1 2 1            | 4 | the one on line 3
      array real general/2 2/1 2/3 4                         | 3 | one on each line
      """)
  void refusesWithFileLineAndCause(String lines, int line, String cause) throws IOException {
    Path file = matrix(lines);
    assertRefused(
        IOException.class, () -> MatrixMarket.read(file), file + ", line " + line + ":", cause);
  }

  @Test
  void countsWindowsLinesOnce() {
    String text = CLEAN.replace("0.5", "x").replace("\n", "\r\n");
    assertRefused(IOException.class, () -> MatrixMarket.read(file(text)), "line 5:");
  }

  @Test
  void refusesOtherFiles() {
    assertRefused(IOException.class, () -> MatrixMarket.read(file("")), "empty");
    assertRefused(
        IOException.class,
        () -> MatrixMarket.read(file("\37\213\10")),
        "a.mtx",
        "gzip data is damaged");
    assertRefused(IOException.class, () -> MatrixMarket.read(file("x".repeat(9999))), "too long");
  }

  @Test
  void aHugeShapeTakesMemoryOnlyForItsEntries() throws IOException {
    Path file = matrix("coordinate real general/2000000000 2000000000 1/2000000000 5 1.5");
    SparseMatrix<F64> matrix = MatrixMarket.read(file);
    assertEquals(2_000_000_000, matrix.rows());
    assertEquals(1.5, matrix.values().item());
    assertRefused(
        IOException.class, () -> MatrixMarket.readDense(file), "too large to hold densely");
  }

  @Test
  void whatIsWrittenReadsBackExactly() throws IOException {
    Path file = file("old");
    double[] values = {Math.PI, 1e-300, 1e-300, 0};
    SparseMatrix<F64> upper =
        SparseMatrix.of(
            Form.SYMMETRIC_CSR, 2, 2, I32.of(0, 2, 2), I32.of(0, 1), F64.of(Math.PI, 1e-300));
    MatrixMarket.write(file, upper);
    assertEquals(
        List.of(
            "%%MatrixMarket matrix coordinate real symmetric",
            "2 2 2", "1 1 " + Math.PI, "2 1 1.0E-300"),
        Files.readAllLines(file));
    for (Form form : Form.values()) {
      MatrixMarket.write(file, upper.to(form));
      assertArrayEquals(values, MatrixMarket.readDense(file).copyOut());
    }
    F64 dense = I32.index(6).toF64().div(-7).reshape(2, 3);
    MatrixMarket.write(file, dense);
    assertArrayEquals(dense.dims(), MatrixMarket.readDense(file).dims());
    assertArrayEquals(dense.copyOut(), MatrixMarket.readDense(file).copyOut());
  }

  private Path gzipped(String start, int blankLines) throws IOException {
    Path file = folder.resolve("a.mtx.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(start.getBytes(ISO_8859_1));
      out.write("\n".repeat(blankLines).getBytes(ISO_8859_1));
    }
    return file;
  }

  @Test
  void readsAndWritesGzip() throws IOException {
    double[] expected = {1, 0, 0.5, -250, 0, 0};
    Path file = gzipped(CLEAN, 1);
    F64 dense = MatrixMarket.readDense(file);
    assertArrayEquals(expected, dense.copyOut());
    MatrixMarket.write(file, dense);
    byte[] written = Files.readAllBytes(file);
    assertEquals(0x1f, written[0]);
    assertArrayEquals(expected, MatrixMarket.readDense(file).copyOut());
    Files.write(file, Arrays.copyOf(written, written.length - 3));
    assertRefused(IOException.class, () -> MatrixMarket.read(file), "a.mtx.gz", "truncated");
    assertArrayEquals(expected, MatrixMarket.readDense(Files.writeString(file, CLEAN)).copyOut());
  }

  @Test
  void refusesAFileThatInflatesFarBeyondItsEntries() {
    assertRefused(IOException.class, () -> MatrixMarket.read(gzipped(CLEAN, 17 << 20)), "inflates");
  }
}
