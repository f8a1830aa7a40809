package dev.tvec.vip.build;

import static dev.tvec.vip.build.LoopFormulas.held;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the source of the interpreter's arithmetic during the build. Each loop is a class of its
 * own: a program loads only those that it uses, and C2 compiles each once, never inside another.
 */
public final class WriteLoops {
  private static final List<String> OPERANDS = List.of("first", "second", "third");
  private static final List<String> LETTERS = List.of("a", "b", "c");

  /** Bit 0 says that the second operand is uniform, and bit 1 the third. */
  private static final int VARIANTS = 4;

  private static final String HEAD =
      """
      package dev.tvec.vip.interpreter;

      // Written by WriteLoops in src/build. Edit that, not this.
      """;

  private static final String LOOP =
      """
      final class %s extends Unit {
        @Override
        void run(Decoded step, RegisterFile frame) {
      %s  }
      }
      """;

  /** An empty call returns by a test of its own, so that it leaves the loop's profile alone. */
  private static final String BODY =
      """
          int lanes = frame.lanes;
          if (lanes == 0) {
            return;
          }
          %1$s[] out = (%1$s[]) frame.tiles[step.result];
      %2$s    for (int i = 0; i < lanes; i++) {
      %3$s      out[i] = %4$s;
          }
      """;

  /**
   * Its key counts through the loops of {@link #main}. Without the cast, the verifier would load
   * every loop.
   */
  private static final String TABLE =
      """
      import dev.tvec.spi.LaneType;
      import dev.tvec.spi.Opcode;
      import org.jspecify.annotations.Nullable;

      final class Loops {
        private Loops() {}

        static @Nullable Unit of(Opcode opcode, LaneType from, LaneType to, int uniforms) {
          int key = ((opcode.ordinal() * %1$d + from.ordinal()) * %1$d + to.ordinal()) * %2$d + uniforms;
          return (Unit) create(key);
        }

        @SuppressWarnings("RefactorSwitch") // A switch expression would have the type Unit.
        private static @Nullable Object create(int key) {
          switch (key) {
      %3$s      default -> { return null; }
          }
        }
      }
      """;

  private record Loop(String name, String keys) {}

  private WriteLoops() {}

  /** Takes the folder of the interpreter's package. */
  public static void main(String[] arguments) throws IOException {
    Map<String, Loop> loops = new LinkedHashMap<>();
    int key = 0;
    for (Opcode opcode : Opcode.values()) {
      for (LaneType from : LaneType.values()) {
        for (LaneType to : LaneType.values()) {
          for (int uniforms = 0; uniforms < VARIANTS; uniforms++, key++) {
            Optional<String> formula = LoopFormulas.of(opcode, from, to);
            if (formula.isPresent() && uniforms < variantsOf(opcode)) {
              String name = "Loop_%s_%s_%s_%d".formatted(opcode, from, to, uniforms);
              // Narrow types often share the loop of I32, which comes later and so names it.
              loops.merge(
                  body(opcode, from, to, uniforms, formula.get()),
                  new Loop(name, Integer.toString(key)),
                  (earlier, later) -> new Loop(later.name, earlier.keys + ", " + later.keys));
            }
          }
        }
      }
    }
    write(Files.createDirectories(Path.of(arguments[0])), loops);
  }

  /**
   * A uniform factor or term takes no room in the cache, and only a shift by one distance is
   * vectorised. Other uniform operands are broadcast, since each variant is one more compilation.
   */
  private static int variantsOf(Opcode opcode) {
    boolean shifts = List.of(Opcode.SHL, Opcode.SHR, Opcode.USHR, Opcode.ROTATE).contains(opcode);
    return opcode == Opcode.FMA ? VARIANTS : shifts ? 2 : 1;
  }

  private static String body(
      Opcode opcode, LaneType from, LaneType to, int uniforms, String formula) {
    StringBuilder before = new StringBuilder();
    StringBuilder inside = new StringBuilder();
    for (int operand = 0; operand < opcode.arity(); operand++) {
      LaneType type = held(opcode == Opcode.SELECT && operand > 0 ? to : from);
      Object[] words = {type.primitive(), OPERANDS.get(operand), LETTERS.get(operand)};
      if ((uniforms << 1 >> operand & 1) == 1) {
        before.append("    %1$s %3$s = frame.%1$sAt(step.%2$s);\n".formatted(words));
      } else {
        before.append("    %1$s[] %2$s = (%1$s[]) frame.tiles[step.%2$s];\n".formatted(words));
        inside.append("      %1$s %3$s = %2$s[i];\n".formatted(words));
      }
    }
    return BODY.formatted(held(to).primitive(), before, inside, formula);
  }

  private static void write(Path folder, Map<String, Loop> loops) throws IOException {
    StringBuilder cases = new StringBuilder();
    for (Map.Entry<String, Loop> each : loops.entrySet()) {
      String name = each.getValue().name();
      cases.append(
          "      case %s -> { return new %s(); }\n".formatted(each.getValue().keys(), name));
      Files.writeString(folder.resolve(name + ".java"), HEAD + LOOP.formatted(name, each.getKey()));
    }
    Files.writeString(
        folder.resolve("Loops.java"),
        HEAD + TABLE.formatted(LaneType.values().length, VARIANTS, cases));
  }
}
