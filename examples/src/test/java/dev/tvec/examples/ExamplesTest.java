package dev.tvec.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.examples.Examples.Example;
import dev.tvec.examples.Pictures.Picture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @TempDir Path folder;

  @BeforeEach
  void capture() throws IOException {
    System.setProperty("examples.seconds", "0");
    System.setOut(new PrintStream(printed, true, UTF_8));
    System.setErr(System.out);
    Files.writeString(
        folder.resolve("a.mtx"), "%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n");
    Files.writeString(
        folder.resolve("s.mtx"), "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n4\n");
    int[] pixels = new SplittableRandom(1).ints(30 * 41).toArray();
    Pictures.write(new Picture(30, 41, pixels), folder.resolve("in.png"));
  }

  @AfterEach
  void restore() {
    System.setOut(out);
    System.setErr(err);
  }

  /** In {@code command}, an at sign stands for the temporary folder. */
  private void assertRuns(String command, int status, String output) {
    List<String> words =
        Stream.of(command.split(" ")).map(word -> word.replace("@", folder + "/")).toList();
    assertEquals(status, Examples.run(words), () -> printed.toString(UTF_8));
    assertPrinted(output);
  }

  private void assertPrinted(String output) {
    assertTrue(printed.toString(UTF_8).contains(output), () -> printed.toString(UTF_8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      black-scholes 1e3         | Backend
      binomial 5 40             | the put with strike
      monte-carlo 5_000 4       | closed form
      blur @in.png @out.png 1   | 41 x 30
      garch 1e5                 | The last volatility
      ticks 2e4             | The index stood
      similarity 3          | The nearest are
      similarity 2000       | The nearest are
      risk 20 500               | On one day in a hundred
      spectrogram 9 @out.png    | out.png
      basket 2000 3             | has delta
      smile 30                  | 0.2200 -0.1500 k +0.4000
          heat 9 3                  | The peak
      matmul 37                 | GFLOP/s
      spmv @a.mtx               | [7.0, 10.0]
      spmv @s.mtx               | SYMMETRIC_CSC  first call
      pagerank 500              | Page 0 leads
      quicksort 1               | [0]
      quicksort 700             | They start with
      quickhull 2               | 2 corners
      quickhull 2000            | corners
      collisions 1              | 0 pairs touch
      collisions 900            | pairs touch
      primes 2                  | There are 1 primes
      primes 1000               | There are 168 primes
      mandelbrot 50 @out.png    | out.png
      bfs 3000                  | Reached
      bfs 300 path              | distance 299
      arrow 1001                | nulls
      """)
  void agreesWithPlainJava(String command, String output) {
    assertRuns(command, 0, output);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      nothing              | no example named 'nothing'
      black-scholes many   | OPTIONS must be a whole number from 1 to 1000000000, not 'many'
      heat 5 -1            | STEPS must be
      matmul 1.5           | SIDE must be
      primes 1e99          | LIMIT must be
      primes 5 6           | unexpected argument '6'
      bfs 5 ring           | expected random or path
      spmv @none.mtx       | must be a file that exists
      spmv @in.png         | in.png, line 1
      blur @a.mtx          | not a PNG
      mandelbrot 9 @a.mtx  | ends in .png
      """)
  void explainsBadArguments(String command, String output) {
    assertRuns(command, 2, output);
  }

  /** The bound only guards against a hang: the wait ends with the promotion. */
  @Test
  void blackScholesReachesGeneratedCode() {
    F32 spot = F32.wrap(new float[20_000]).add(1).eval();
    F32 strike = spot.add(1).eval();
    F32 years = spot.add(2).eval();
    try (Engine engine = Engine.builder().backend("auto").threads(1).build()) {
      Repeater<F32> calls =
          new Repeater<>(
              () -> engine.call(() -> BlackScholes.price(spot, strike, years)), engine::profile);
      Predicate<Plateau> generated = each -> each.tiers().describe().matches("vector|scalar");
      assertTrue(generated.test(calls.repeat(generated, 120_000)), engine::profile);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      auto        | full speed not seen in 0 s, latest | -Dexamples.seconds=N waits longer
      interpreter | full speed unknown, latest         | tvec.backend names interpreter
      """)
  void saysWhyItSawNoFullSpeed(String backend, String times, String reason) {
    try (Engine engine = Engine.builder().backend(backend).build()) {
      engine.run(() -> assertRuns("black-scholes 1e4", 0, times));
    }
    assertPrinted("tier interpreter");
    assertPrinted(reason);
  }

  @Test
  void listsEveryExample() {
    assertEquals(0, Examples.run(List.of()));
    Examples.ALL.forEach(example -> assertPrinted(example.usage()));
  }

  @Test
  void aMismatchFails() {
    Example wrong =
        new Example(
            "wrong",
            "",
            "",
            _ -> CrossCheck.close("x", new double[] {1, Double.NaN}, new double[] {1, 2}, 9));
    assertEquals(1, Examples.run(wrong, List.of()));
    assertPrinted("x[1] is NaN, but should be 2.0");
  }

  @Test
  void blurLeavesOneColourAsItIs() throws IOException {
    int[] pixels = new int[12];
    Arrays.fill(pixels, 0xFF10_80FF);
    Pictures.write(new Picture(3, 4, pixels), folder.resolve("in.png"));
    assertRuns("blur @in.png @out.png", 0, "out.png");
    assertArrayEquals(pixels, Pictures.read(folder.resolve("out.png")).pixels());
  }
}
