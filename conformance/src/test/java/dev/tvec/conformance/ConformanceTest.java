package dev.tvec.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Instruction.Carried;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Instruction.Compute;
import dev.tvec.spi.Instruction.Constant;
import dev.tvec.spi.Instruction.Lanes;
import dev.tvec.spi.Instruction.Load;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Instruction.Repeat;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.KernelVerifier;
import dev.tvec.vip.Totals;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConformanceTest {
  @ParameterizedTest
  @ValueSource(strings = {"scalar", "vector", "vector128", "vector256", "vector512"})
  void ourBackendsTakeEveryKernelAndGiveTheInterpretersBits(String name) {
    Report report = Conformance.check(Conformance.find(name));
    assertEquals(List.of(), report.failures());
    assertEquals(List.of(), report.declined());
    assertTrue(report.conforms());
  }

  @Test
  void everyKernelIsWellFormedAndHasItsOwnName() {
    List<Kernel> kernels = Conformance.kernels();
    kernels.forEach(KernelVerifier::verify);
    assertEquals(kernels.size(), kernels.stream().map(Kernel::name).distinct().count());
  }

  @Test
  void everyInstructionHasAKernel() {
    Set<Class<?>> met = new HashSet<>();
    for (Kernel kernel : Conformance.kernels()) {
      Instructions.flatten(kernel.body()).forEach(instruction -> met.add(instruction.getClass()));
    }
    assertEquals(Set.of(Instruction.class.getPermittedSubclasses()), met);
  }

  /** Their data must be such that the order shows, and no NaN or infinity hides it. */
  @ParameterizedTest
  @ValueSource(strings = {"ADD F32", "ADD F64", "MUL F32", "MUL F64"})
  void catchesABackendThatReducesInSequence(String name) {
    Report report = check(("reduce by " + name)::equals, rewriting(ConformanceTest::inSequence));
    assertEquals(1, report.failures().size(), report::toString);
    assertTrue(report.failures().getFirst().contains(", not "), report::toString);
  }

  /** Replaces lanes that only load and reduce by a scalar loop. */
  private static List<Instruction> inSequence(Instruction instruction) {
    if (!(instruction instanceof Lanes lanes
        && lanes.body().size() == 2
        && lanes.body().getFirst() instanceof Load load
        && lanes.body().getLast() instanceof Reduce(Value total, Opcode opcode, _))) {
      return List.of(instruction);
    }
    Value zero = new Value(1000, LaneType.I32, false);
    Value counter = new Value(1001, LaneType.I32, false);
    Value index = new Value(1002, LaneType.I32, false);
    Value identity = new Value(1003, total.type(), false);
    Value element = new Value(1004, total.type(), false);
    Value next = new Value(1005, total.type(), false);
    List<Instruction> body =
        List.of(
            new Compute(index, Opcode.ADD, List.of(load.offset(), counter)),
            new Load(element, load.buffer(), index),
            new Compute(next, opcode, List.of(total, element)));
    return List.of(
        new Constant(zero, 0),
        new Constant(identity, Totals.identity(opcode, total.type())),
        new Repeat(
            counter, zero, lanes.count(), List.of(new Carried(total, identity, next)), body, null));
  }

  @Test
  void catchesABackendThatNotesNoFaults() {
    Report report =
        check(
            name -> name.startsWith("check "),
            rewriting(each -> each instanceof Check ? List.of() : List.of(each)));
    assertEquals(List.of(), report.passed());
    assertFalse(report.failures().isEmpty());
    report.failures().forEach(failure -> assertTrue(failure.contains(", not "), failure));
  }

  /** The interpreter, on kernels in which each instruction has been replaced. */
  private static Function<Kernel, Optional<Code>> rewriting(
      Function<Instruction, List<Instruction>> change) {
    return kernel ->
        Conformance.find("interpreter")
            .compile(
                new Kernel(
                    kernel.name(),
                    kernel.buffers(),
                    kernel.parameters(),
                    rewrite(kernel.body(), change)),
                (_, _) -> {});
  }

  private static List<Instruction> rewrite(
      List<Instruction> block, Function<Instruction, List<Instruction>> change) {
    return block.stream()
        .map(
            instruction ->
                switch (instruction) {
                  case Lanes it ->
                      new Lanes(it.count(), it.repeatable(), rewrite(it.body(), change));
                  case Repeat it ->
                      new Repeat(
                          it.counter(),
                          it.from(),
                          it.to(),
                          it.carried(),
                          rewrite(it.body(), change),
                          it.proceed());
                  default -> instruction;
                })
        .flatMap(instruction -> change.apply(instruction).stream())
        .toList();
  }

  @Test
  void catchesABackendThatDropsTails() {
    Backend reference = Conformance.find("interpreter");
    Report report =
        check(
            kernel ->
                reference
                    .compile(kernel, (_, _) -> {})
                    .map(
                        code ->
                            (buffers, scalars) -> {
                              long[] rounded = scalars.clone();
                              rounded[0] &= ~7L;
                              code.run(buffers, rounded);
                            }));
    assertFalse(report.conforms());
    assertTrue(report.failures().getFirst().startsWith("ADD F32: b2[696] is "), report::toString);
  }

  @Test
  void reportsAnExceptionWithItsKernel() {
    Report report = check(_ -> Optional.of((_, scalars) -> scalars[9] = 1));
    assertTrue(
        report.toString().contains("ADD F32: java.lang.ArrayIndexOutOfBounds"), report::toString);
  }

  @Test
  void decliningEverythingDoesNotConform() {
    Report report = check(_ -> Optional.empty());
    assertEquals("0 passed, 1 declined, 0 failed", report.toString());
    assertFalse(report.conforms());
  }

  @Test
  void anUnknownNameListsTheKnownOnes() {
    String message =
        assertThrows(IllegalArgumentException.class, () -> Conformance.find("gpu")).toString();
    assertTrue(message.contains("gpu") && message.contains("interpreter"), message);
  }

  private static Report check(Function<Kernel, Optional<Code>> compiler) {
    return check("ADD F32"::equals, compiler);
  }

  private static Report check(Predicate<String> names, Function<Kernel, Optional<Code>> compiler) {
    Backend backend =
        new Backend() {
          @Override
          public String name() {
            return "faulty";
          }

          @Override
          public Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
            return compiler.apply(kernel);
          }
        };
    return Conformance.check(
        backend,
        Conformance.kernels().stream().filter(kernel -> names.test(kernel.name())).toList());
  }
}
