package dev.tvec.lib;

import static dev.tvec.lib.Rejections.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.I32;
import dev.tvec.TVec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples are NumPy's own: see generate.py beside them. */
class NpzTest {
  @TempDir Path folder;

  static byte[] bytesOf(String sample) throws IOException {
    try (InputStream in = NpzTest.class.getResourceAsStream("npy/" + sample + ".npz")) {
      return in.readAllBytes();
    }
  }

  private static void assertHoldsTheSample(Map<String, TVec<?>> arrays) {
    assertEquals(List.of("z", "größe", "empty"), List.copyOf(arrays.keySet()));
    assertEquals("[F32[2, 3, 4], Bool[], I64[0]]", arrays.values().toString());
    assertArrayEquals(
        I32.index(24).mul(11).sub(128).toF32().copyOut(), ((F32) arrays.get("z")).copyOut());
    assertTrue(((Bool) arrays.get("größe")).item());
  }

  @Test
  void readsWhatNumPyWroteAndWhatItWritesItself() throws IOException {
    for (String sample : List.of("stored", "compressed")) {
      Path file = Files.write(folder.resolve("a.npz"), bytesOf(sample));
      assertHoldsTheSample(Npz.read(file));
      Npz.write(file, Npz.read(file));
      assertHoldsTheSample(Npz.read(file));
    }
  }

  @Test
  void refusesAnArchiveThatInflatesPastTheLimit() throws IOException {
    Path file = Files.write(folder.resolve("a.npz"), bytesOf("compressed"));
    assertRefused(
        IOException.class, () -> Npz.read(file, 400), "inflates to 481 bytes", "limit of 400");
  }

  @Test
  void refusesDamageAndOtherFiles() throws IOException {
    byte[] bytes = bytesOf("stored");
    Path file = Files.write(folder.resolve("a.npz"), Arrays.copyOf(bytes, bytes.length / 2));
    assertRefused(IOException.class, () -> Npz.read(file), "a.npz", "not a whole zip archive");
    bytes[200] ^= 1;
    assertRefused(
        IOException.class, () -> Npz.read(Files.write(file, bytes)), "entry 'z.npy'", "checksum");
    assertRefused(IOException.class, () -> Npz.read(folder.resolve("none")), "no such file");
  }

  @Test
  void aFailedWriteLeavesTheOldArchive() throws IOException {
    Path file = Files.write(folder.resolve("a.npz"), bytesOf("stored"));
    assertThrows(
        ArithmeticException.class, () -> Npz.write(file, Map.of("q", I32.index(3).rdiv(1))));
    assertArrayEquals(bytesOf("stored"), Files.readAllBytes(file));
  }
}
