package dev.tvec.engine.run;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few long methods cut the engine's recursion into pieces that C2 compiles quickly. */
class InliningTest {
  /** HotSpot's {@code FreqInlineSize}. */
  private static final int MOST_INLINED_BYTES = 325;

  @ParameterizedTest
  @CsvSource({
    "Worker, run, Step",
    "Run, execute, Task;",
    "Run, execute, Calls",
    "Series, runOnHost, Storage"
  })
  void staysTooLongToInline(String owner, String name, String parameter) throws IOException {
    try (InputStream file = InliningTest.class.getResourceAsStream(owner + ".class")) {
      int bytes =
          ClassFile.of().parse(file.readAllBytes()).methods().stream()
              .filter(method -> method.methodName().equalsString(name))
              .filter(method -> method.methodType().stringValue().contains(parameter))
              .findFirst()
              .orElseThrow()
              .findAttribute(Attributes.code())
              .orElseThrow()
              .codeLength();
      assertTrue(bytes > MOST_INLINED_BYTES, bytes + " bytes");
    }
  }
}
