package dev.tvec.vip.random;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.spi.LaneType;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.interpreter.InterpreterBackend;
import dev.tvec.vip.math.Term;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreefryTest {
  /** Counter, key and answer, from the known-answer tests of Random123 (D. E. Shaw Research). */
  @ParameterizedTest
  @CsvSource({
    "0 0 0 0, 0 0 0 0, 9c6ca96a e17eae66 fc10ecd4 5256a7d8",
    "ffffffff ffffffff ffffffff ffffffff, ffffffff ffffffff ffffffff ffffffff, 2a881696 57012287 f6c7446e a16a6732",
    "243f6a88 85a308d3 13198a2e 03707344, a4093822 299f31d0 082efa98 ec4e6c89, 59cd1dbb b8879579 86b5d00c ac8b6d84"
  })
  void givesThePublishedAnswers(String counter, String key, String answer) {
    KernelBuilder builder = new KernelBuilder();
    int output = builder.buffer(LaneType.I32);
    Term[] words = Threefry.encrypt(constants(builder, key), constants(builder, counter));
    for (int i = 0; i < words.length; i++) {
      builder.store(output, builder.integer(i), words[i].value());
    }
    int[] actual = new int[words.length];
    new InterpreterBackend()
        .compile(builder.build("threefry"), (stage, listing) -> {})
        .orElseThrow()
        .run(new Object[] {actual}, new long[0]);
    assertArrayEquals(parse(answer), actual);
  }

  private static Term[] constants(KernelBuilder builder, String words) {
    return Arrays.stream(parse(words))
        .mapToObj(word -> new Term(builder, builder.integer(word)))
        .toArray(Term[]::new);
  }

  private static int[] parse(String words) {
    return Arrays.stream(words.split(" "))
        .mapToInt(word -> Integer.parseUnsignedInt(word, 16))
        .toArray();
  }
}
