package dev.tvec.llo;

import dev.tvec.hlo.Optimizer;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Node;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Walk;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.schedule.Placement;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.spi.Code;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Instructions;
import dev.tvec.vip.KernelVerifier;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** A graph, taken down to its calls as the engine would take it. */
public final class Lowerings {
  public final Plan plan;
  public final Schedule schedule;
  public final Schedule.Calls calls;

  /** Those that its plan did not have yet. */
  public final List<Kernel> written = new ArrayList<>();

  final Walk walk;

  private Lowerings(Plan plan, Walk walk, int threads, boolean chains) {
    this.plan = plan;
    this.walk = walk;
    this.schedule = new Schedule(plan, walk, threads, chains);
    this.calls = callsWithSegments();
  }

  public static Lowerings of(Node root) {
    return of(root, 1, true);
  }

  public static Lowerings of(Node root, int threads, boolean chains) {
    Walk walk = Walk.of(List.of(root));
    Outline outline = new Outline(walk, new int[] {walk.indexOf(root)}, new BitSet());
    Plan plan = Plan.lower(Optimizer.run(outline.graph(), true, Dump.NONE), Dump.NONE);
    return new Lowerings(plan, walk, threads, chains);
  }

  /** The same plan for a graph that differs only in its geometry. */
  public Lowerings again(Node root) {
    return new Lowerings(plan, Walk.of(List.of(root)), 1, true);
  }

  /** Its calls if these buffers are no heap arrays. */
  public Schedule.Calls callsWithSegments(int... buffers) {
    BitSet segments = new BitSet();
    Arrays.stream(buffers).forEach(segments::set);
    return schedule.calls(new Placement(segments, new BitSet(), new BitSet()), this::link);
  }

  /** The plan's buffer for an input. */
  public int bufferOf(Node input) {
    return plan.fusion().bufferOf(plan.fusion().graph().term(walk.indexOf(input)));
  }

  private Launcher link(Kernel kernel) {
    KernelVerifier.verify(kernel);
    written.add(kernel);
    Code code = new InterpreterBackend().compile(kernel, (_, _) -> {}).orElseThrow();
    return (buffers, scalars, _) -> code.run(buffers, scalars);
  }

  public List<Task> tasks() {
    return calls.entries().stream().flatMap(entry -> entry.tasks().stream()).toList();
  }

  /** Its steps of one kind, at any depth. */
  public <S extends Step> List<S> steps(Class<S> kind) {
    return steps(calls, kind);
  }

  public static <S extends Step> List<S> steps(Schedule.Calls calls, Class<S> kind) {
    return calls.entries().stream()
        .flatMap(entry -> entry.tasks().stream())
        .flatMap(task -> flatten(((Task.Blocks) task).blocks()))
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  private static Stream<Step> flatten(Step step) {
    Step[] body =
        switch (step) {
          case Step.Tiles it -> it.body();
          case Step.Link it -> it.body();
          case Step.Unflatten it -> it.body();
          case Step.Segments it -> it.body();
          case Step.InTurn it -> it.body();
          case Step.Rounds it -> it.body();
          default -> new Step[0];
        };
    return Stream.concat(Stream.of(step), Arrays.stream(body).flatMap(Lowerings::flatten));
  }

  /** Whether one of the kernels that it wrote has such an instruction. */
  public boolean uses(Class<? extends Instruction> kind) {
    return written.stream()
        .flatMap(kernel -> Instructions.flatten(kernel.body()).stream())
        .anyMatch(kind::isInstance);
  }

  /** The root's elements, from the interpreter. */
  public double[] run() {
    return (double[]) new CallRunner(this).run();
  }
}
