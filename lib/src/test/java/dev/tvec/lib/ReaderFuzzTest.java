package dev.tvec.lib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F64;
import dev.tvec.TVec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file is read, or refused with its name and a place. Nothing else may happen. */
class ReaderFuzzTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 1500);
  private static final List<String> PIECES =
      List.of(
          "0",
          "1",
          "9",
          "-",
          ".",
          "e",
          "D+",
          " ",
          "\n",
          "\r",
          "%",
          ",",
          "(",
          ")",
          "'",
          "{",
          "}",
          "\0",
          "\377",
          "True",
          "nan",
          "2147483647",
          "4294967296",
          "9223372036854775807");

  private interface Reader {
    void read(Path file) throws IOException;
  }

  @TempDir Path folder;

  @Test
  void npy() throws IOException {
    List<String> samples = new ArrayList<>();
    for (String name :
        List.of("b1", "i2", "f8-big-fortran", "version3", "scalar", "empty", "u2", "f2")) {
      samples.add(new String(NpyTest.bytesOf(name), ISO_8859_1));
    }
    fuzz(
        samples,
        90,
        ", byte ",
        file -> {
          TVec<?> vector = Npy.read(file);
          assertTrue(vector.length() <= Files.size(file));
          assertEquals(vector.length(), vector.toF64().copyOut().length);
        });
  }

  @Test
  void matrixMarket() throws IOException {
    List<String> samples =
        Stream.of(
                "coordinate real general\n%\n3 4 4\n1 1 1.5\n3 4 -2e3\n2 2 1.0D+00\n1 1 .25\n",
                "coordinate pattern symmetric\n9 9 3\n2 1\n9 4\n5 5\n",
                "coordinate integer skew-symmetric\r\n4 4 2\r\n2 1 7\r\n4 2 -12",
                "array real general\n2 2\n1.25\n0\n-3\n4e-2\n",
                "array integer symmetric\n2 2\n1\n2\n3\n")
            .map(text -> "%%MatrixMarket matrix " + text)
            .toList();
    fuzz(
        samples,
        200,
        ", line ",
        file -> {
          SparseMatrix<F64> matrix = MatrixMarket.read(file);
          assertTrue(matrix.values().length() <= Files.size(file));
          for (int column : matrix.columnIndex().copyOut()) {
            assertTrue(column >= 0 && column < matrix.columns());
          }
        });
  }

  /** A damaged archive gives the arrays of the whole one, or none. */
  @Test
  void npz() throws IOException {
    List<String> samples = new ArrayList<>();
    for (String name : List.of("stored", "compressed")) {
      samples.add(new String(NpzTest.bytesOf(name), ISO_8859_1));
    }
    fuzz(
        samples,
        1000,
        "",
        file -> {
          for (TVec<?> vector : Npz.read(file).values()) {
            assertTrue(List.of(-36.0, 1.0, 0.0).contains(vector.toF64().addReduce().item()));
          }
        });
  }

  @Test
  void gzip() throws IOException {
    Path whole = folder.resolve("a.mtx.gz");
    MatrixMarket.write(whole, F64.of(1.5, -2, 0, 4));
    fuzz(
        List.of(Files.readString(whole, ISO_8859_1)),
        200,
        "",
        file ->
            assertArrayEquals(
                new double[] {1.5, -2, 0, 4}, MatrixMarket.readDense(file).copyOut()));
  }

  private void fuzz(List<String> samples, int reach, String place, Reader reader)
      throws IOException {
    SplittableRandom random = new SplittableRandom(SEED);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = damage(samples.get(random.nextInt(samples.size())), reach, random);
      Path file = Files.writeString(folder.resolve("round" + round), text, ISO_8859_1);
      try {
        reader.read(file);
      } catch (IOException e) {
        assertTrue(e.getMessage().startsWith(file + place), e.getMessage());
        refused++;
      } catch (RuntimeException e) {
        throw new AssertionError("seed " + SEED + ", round " + round + ": " + text, e);
      }
    }
    assertTrue(refused > ROUNDS / 2 && refused < ROUNDS, refused + " refused");
  }

  /** Overwrites, inserts, deletes or cuts off, within the first {@code reach} bytes. */
  private static String damage(String sample, int reach, SplittableRandom random) {
    StringBuilder text = new StringBuilder(sample);
    do {
      int at = random.nextInt(Math.min(text.length(), reach) + 1);
      String piece = PIECES.get(random.nextInt(PIECES.size()));
      switch (random.nextInt(8)) {
        case 0 -> text.setLength(at);
        case 1 -> text.delete(at, at + random.nextInt(1, 4));
        case 2 -> text.replace(at, at + 1, String.valueOf((char) random.nextInt(256)));
        case 3, 4 -> text.insert(at, piece);
        default -> text.replace(at, at + piece.length(), piece);
      }
    } while (random.nextInt(3) == 0);
    return text.toString();
  }
}
