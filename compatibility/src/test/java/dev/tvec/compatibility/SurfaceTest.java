package dev.tvec.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Doctors the first release's record, so that this build seems to have changed. */
class SurfaceTest {
  private static Facts today;
  private static List<String> released;

  @BeforeAll
  static void read() throws IOException {
    today = Surface.of(Release.ROOT);
    released = Files.readAllLines(Release.named(Release.ROOT, "29da691").surface());
  }

  /** What doctoring adds, so that a real breach fails only the test that is about it. */
  private static List<String> newBreaches(List<String> doctored) {
    List<String> breaches = new ArrayList<>(today.breaches(doctored));
    breaches.removeAll(today.breaches(released));
    return breaches;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dev.tvec.F32 has public item()F                | item      | element
          dev.tvec.F32 has public item()F                | ()F       | ()D
          dev.tvec.F32 has public item()F                | public    | public static
          dev.tvec.F32 has public item()F                | ()F       | ()F throws [java/io/IOException]
          dev.tvec.F32 has public static of([F)          | ' varargs' | ''
          dev.tvec.F32 is a class                        | a class   | extensible
          dev.tvec.F32 extends dev.tvec.Real             | Real      | Integral
          dev.tvec.Border has public static WRAP         | WRAP      | REPEAT
          dev.tvec.spi.Instruction$Store has the         | ', value' | ''
          dev.tvec.spark.Columns has public batchRows    | (I)       | (J)
          dev.tvec.plugin.Vector1024Backend is a class   | 1024      | 2048
          dev.tvec.conformance.Report is a class         | Report    | Verdict
          artifact dev.tvec:tvec-lib                     | lib       | library
          module dev.tvec.vip in                         | tvec.vip  | tvec.spi
          module dev.tvec gives dev.tvec.spi             | spi       | ir
          command fuzz                                   | fuzz      | shake
          backend vector256                              | 256       | 64
          backend auto                                   | auto      | tiered
          property tvec.threads                          | threads   | cores
          """)
  void aFactThatNoLongerHoldsIsABreach(String start, String part, String replacement) {
    String fact =
        released.stream().filter(line -> line.startsWith(start)).findFirst().orElseThrow();
    String changed = fact.replace(part, replacement);
    List<String> doctored = new ArrayList<>(released);
    doctored.set(doctored.indexOf(fact), changed);
    assertEquals(List.of("gone or changed: " + changed), newBreaches(doctored));
  }

  @Test
  void aNewAbstractMethodOfAReleasedInterfaceIsABreach() {
    List<String> doctored = without("dev.tvec.spi.Backend ", " name()");
    assertEquals(
        List.of("newly abstract: dev.tvec.spi.Backend demands name()Ljava/lang/String;"),
        newBreaches(doctored));
  }

  @Test
  void additionsPass() {
    assertEquals(List.of(), newBreaches(without("dev.tvec.spi.Instruction$Store ", "")));
    assertEquals(List.of(), newBreaches(without("dev.tvec.spi.Code ", "")));
    assertEquals(List.of(), newBreaches(without("dev.tvec.spi.Backend ", " vectorBits()")));
    assertEquals(List.of(), newBreaches(without("command ", "fuzz")));
  }

  @Test
  void aMethodMayMoveUpAndBecomePublicOrGainABody() {
    List<String> doctored = new ArrayList<>(released);
    doctored.add("dev.tvec.F32 has protected rank()I");
    doctored.add("dev.tvec.spi.Backend demands vectorBits()I");
    assertEquals(List.of(), newBreaches(doctored));
  }

  private static List<String> without(String start, String part) {
    List<String> doctored = new ArrayList<>(released);
    assertTrue(doctored.removeIf(line -> line.startsWith(start) && line.contains(part)));
    return doctored;
  }
}
