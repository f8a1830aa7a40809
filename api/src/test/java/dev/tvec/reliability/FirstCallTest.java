package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F32;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Most of a first call is loading, so this counts what a fresh JVM loads. */
class FirstCallTest {
  @Test
  void anElementWiseCallLoadsFewClassesAndLinksNone() throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xlog:class+load::none",
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName())
            .redirectErrorStream(true)
            .start();
    String printed = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, child.waitFor(), printed);
    List<String> ours =
        printed
            .lines()
            .takeWhile(line -> !line.equals("result 2.0"))
            .filter(line -> line.startsWith("dev.tvec"))
            .toList();
    assertTrue(
        printed.contains("result 2.0") && ours.size() > 100 && ours.size() < 300,
        () -> String.join("\n", ours));
    assertEquals(List.of(), ours.stream().filter(line -> line.contains("$$")).toList());
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      float[] out = new float[1000];
      F32 x = F32.wrap(new float[out.length]);
      x.gt(0).select(x.log(), x.mul(3).exp().add(1)).copyOut(out);
      System.out.println("result " + out[999]);
    }
  }
}
