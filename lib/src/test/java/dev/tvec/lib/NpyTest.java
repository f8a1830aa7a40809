package dev.tvec.lib;

import static dev.tvec.lib.Rejections.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.TVec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The samples are NumPy's own: see generate.py beside them. */
class NpyTest {
  private static final I32 GRID = I32.index(24).mul(11).sub(128).reshape(2, 3, 4);

  @TempDir Path folder;

  static byte[] bytesOf(String sample) throws IOException {
    try (InputStream in = NpyTest.class.getResourceAsStream("npy/" + sample + ".npy")) {
      return in.readAllBytes();
    }
  }

  private Path sample(String name) throws IOException {
    return Files.write(folder.resolve(name + ".npy"), bytesOf(name));
  }

  private Path withHeader(String header, int dataBytes) throws IOException {
    String text =
        "\u0093NUMPY\1\0" + (char) header.length() + "\0" + header + "\0".repeat(dataBytes);
    return Files.writeString(folder.resolve("made.npy"), text, ISO_8859_1);
  }

  private void assertBothWays(String name, TVec<?> expected, Npy.Option... options)
      throws IOException {
    TVec<?> actual = Npy.read(sample(name));
    assertEquals(expected.getClass(), actual.getClass());
    assertArrayEquals(expected.dims(), actual.dims());
    assertArrayEquals(expected.toF64().copyOut(), actual.toF64().copyOut());
    Path written = folder.resolve("written.npy");
    Npy.write(written, expected, options);
    assertArrayEquals(bytesOf(name), Files.readAllBytes(written), name);
  }

  @Test
  void readsAndWritesWhatNumPyDoes() throws IOException {
    Map<String, TVec<?>> wide =
        Map.of(
            "i2",
            GRID.toI16(),
            "i4",
            GRID,
            "i8",
            GRID.toI64(),
            "f4",
            GRID.toF32(),
            "f8",
            GRID.toF64());
    for (var type : wide.entrySet()) {
      assertBothWays(type.getKey(), type.getValue());
      assertBothWays(
          type.getKey() + "-big-fortran",
          type.getValue(),
          Npy.Option.BIG_ENDIAN,
          Npy.Option.FORTRAN_ORDER);
    }
    assertBothWays("i1", GRID.toI8());
    assertBothWays("b1", GRID.rem(3).eq(0));
    assertBothWays("version2", GRID.toF32(), Npy.Option.VERSION_2);
    assertBothWays("version3", GRID.toF32(), Npy.Option.VERSION_3);
    assertBothWays("scalar", F64.constant(2.5));
    assertBothWays("empty", I32.constant(0, 0, 3));
    assertBothWays("special", F64.of(Double.NaN, -0.0, Double.NEGATIVE_INFINITY, Double.MIN_VALUE));
  }

  @Test
  void widensUnsignedTypes() throws IOException {
    assertArrayEquals(new int[] {0, 255}, Npy.read(sample("u1"), I32.class).copyOut());
    assertArrayEquals(new int[] {1, 65_535}, Npy.read(sample("u2"), I32.class).copyOut());
    assertArrayEquals(new long[] {1, 4_294_967_295L}, Npy.read(sample("u4"), I64.class).copyOut());
  }

  @Test
  void readsHeadersOfOtherWriters() throws IOException {
    Path file =
        withHeader("{ \"shape\" : (2L,1L), \"fortran_order\":False,\"descr\":\"=f8\"}\n", 16);
    assertArrayEquals(new long[] {2, 1}, Npy.read(file, F64.class).dims());
    assertArrayEquals(new double[2], Npy.read(file, F64.class).add(0).copyOut());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'shape': (3,);                          truncated: shape (3,) of 'f8' needs 24 bytes, but 16 follow
      'shape': (1000000000000,);              needs 8000000000000 bytes
      'shape': (4294967296, 4294967296);      larger than any file
      'shape': (0, 4294967296, 4294967296);   larger than any file
      'shape': (99999999999999999999,);       too large
      'shape': (1,);                          8 more bytes follow
      'shape': (-2,);                         byte 61: expected a length
      'shape': (1,1,1,1,1,1,1,1,2);           more than 8 axes
      'shape': (2,), 'shape': (2,);           unknown or repeated
      ``;                                     no 'shape'
      """)
  void refusesBadHeaders(String shape, String cause) throws IOException {
    Path file = withHeader("{'descr': '<f8', 'fortran_order': False, " + shape + "}\n", 16);
    assertRefused(IOException.class, () -> Npy.read(file), file + ", byte ", cause);
  }

  @Test
  void refusesOtherFiles() {
    assertRefused(IOException.class, () -> Npy.read(sample("complex")), "byte 20", "'<c16'");
    assertRefused(IOException.class, () -> Npy.read(sample("structured")), "structured arrays");
    assertRefused(IOException.class, () -> Npy.read(sample("f4"), F64.class), "holds F32, not F64");
    assertRefused(IOException.class, () -> Npy.read(folder), "not a regular file");
    Path file = folder.resolve("other");
    assertRefused(IOException.class, () -> Npy.read(file), "other: no such file");
    Map.of(
            "",
            "empty",
            "PK\3\4",
            "Npz.read",
            "1,2",
            "not a .npy file",
            "\u0093NUMPY\4\0",
            "version 4.0",
            "\u0093NUMPY\2\0\377\377\377\377",
            "claims 4294967295 bytes")
        .forEach(
            (text, cause) ->
                assertRefused(
                    IOException.class,
                    () -> Npy.read(Files.writeString(file, text, ISO_8859_1)),
                    cause));
  }

  @Test
  void refusesEveryTruncation() throws IOException {
    byte[] whole = bytesOf("i1");
    for (int length = 1; length < whole.length; length++) {
      Path file = Files.write(folder.resolve(length + ".npy"), Arrays.copyOf(whole, length));
      assertRefused(IOException.class, () -> Npy.read(file), "truncated");
    }
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = sample("i4");
    assertThrows(ArithmeticException.class, () -> Npy.write(file, GRID.div(GRID.sub(4))));
    assertRefused(
        IllegalArgumentException.class,
        () -> Npy.write(file, I32.nested(new int[][] {{1}, {}})),
        "Npy.write",
        "flatten");
    assertRefused(
        IOException.class,
        () -> Npy.write(folder.resolve("a/b.npy"), GRID),
        "folder does not exist");
    assertRefused(IOException.class, () -> Npy.write(folder, GRID), "not a regular file");
    assertArrayEquals(bytesOf("i4"), Files.readAllBytes(file));
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(file), files.toList());
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows refuses to replace a mapped file")
  void writesOverAFileThatIsMapped() throws IOException {
    Path file = folder.resolve("a.npy");
    Npy.write(file, I64.index(600_000));
    I64 mapped = Npy.read(file, I64.class);
    Npy.write(file, mapped.reverse().slice(0, 3));
    assertArrayEquals(new long[] {599_999, 599_998, 599_997}, Npy.read(file, I64.class).copyOut());
    assertEquals(599_999L * 300_000, mapped.addReduce().item());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void keepsLinksAndPermissions() throws IOException {
    Path file =
        Files.setPosixFilePermissions(sample("i4"), PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);
    Npy.write(link, GRID.toI8());
    assertTrue(Files.isSymbolicLink(link));
    assertArrayEquals(bytesOf("i1"), Files.readAllBytes(file));
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
  }

  @Test
  void readsHalvesAndTheUnsignedLongsThatFit() throws IOException {
    assertArrayEquals(
        new float[] {1.5f, -0f, 65_504, 0x1p-24f, Float.NEGATIVE_INFINITY, Float.NaN},
        Npy.read(sample("f2"), F32.class).copyOut());
    assertArrayEquals(new long[] {1, Long.MAX_VALUE}, Npy.read(sample("u8"), I64.class).copyOut());
    assertRefused(
        IOException.class,
        () -> Npy.read(sample("u8-large")),
        "9223372036854775808 at position 1 does not fit");
  }

  @ParameterizedTest
  @CsvSource({
    "float64, F64, 8",
    "<d, F64, 8",
    "?, Bool, 1",
    "bool, Bool, 1",
    ">h, I16, 2",
    "uint8, I32, 1",
    "e, F32, 2"
  })
  void readsOtherSpellingsOfATypeName(String name, String type, int bytes) throws IOException {
    Path file =
        withHeader("{'descr': '" + name + "', 'fortran_order': False, 'shape': (2,)}\n", 2 * bytes);
    assertEquals(type + "[2]", Npy.read(file).toString());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void neitherASmallReadNorAWriteLeavesAMapping() throws IOException {
    TVec<?> small = Npy.read(sample("f4"));
    Npy.write(folder.resolve("large.npy"), I64.index(1 << 20));
    assertFalse(Files.readString(Path.of("/proc/self/maps")).contains(folder.toString()));
    assertEquals(24, small.length());
  }

  @Test
  void readsAndWritesInAZipFileSystem() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", true))) {
      for (long length : new long[] {3, 600_000}) {
        Npy.write(zip.getPath("a.npy"), I64.index(length));
        assertArrayEquals(
            I64.index(length).copyOut(), Npy.read(zip.getPath("a.npy"), I64.class).copyOut());
      }
      Npz.write(zip.getPath("a.npz"), Map.of("grid", GRID));
      assertArrayEquals(
          GRID.copyOut(), Npz.read(zip.getPath("a.npz")).get("grid").toI32().copyOut());
      MatrixMarket.write(zip.getPath("a.mtx"), F64.of(1, 2));
      assertArrayEquals(
          new double[] {1, 2}, MatrixMarket.readDense(zip.getPath("a.mtx")).copyOut());
    }
  }
}
