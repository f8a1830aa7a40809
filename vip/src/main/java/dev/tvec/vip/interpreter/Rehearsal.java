package dev.tvec.vip.interpreter;

import dev.tvec.ir.Operator;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.vip.Fma;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Has HotSpot compile the usual loops for one real type, while a JVM's first call is still loading
 * its classes. Its thread makes only the calls that a profile needs, and sleeps between its rounds,
 * so the compilers get the processor.
 */
public final class Rehearsal implements Runnable {
  /** C2 unrolls a loop only as far as the lengths that it has seen, and needs more than 64. */
  private static final int LANES = 96;

  /** Multiply-adds do most of the work, which repays a longer compilation. */
  private static final int MULTIPLY_ADD_LANES = 512;

  /** These carry a loop to C1, even while that has a long queue. */
  private static final int OPENING_CALLS = 1100;

  private static final int LANES_IN_ROUND = 7200;

  /** Each loop is busy for so many rounds. Then one call a round keeps it in C2's queue. */
  private static final int BUSY_ROUNDS = 12;

  /** HotSpot's thresholds rise with its queue, so the loops join it a few at a time. */
  private static final int LOOPS_IN_ROUND = 3;

  /** It goes on for so many after the last loop has joined. */
  private static final int ROUNDS = 24;

  private static final long PAUSE_NANOS = 2_000_000;

  private static final AtomicInteger STARTS = new AtomicInteger();
  private static volatile boolean expectsFunctions;
  private static volatile @Nullable Thread running;

  private final LaneType real;
  private final RegisterFile frame = new RegisterFile(-1);
  private final List<Part> parts = new ArrayList<>();

  private record Part(Decoded step, int lanes, int firstRound) {}

  Rehearsal(LaneType real) {
    this.real = real;
  }

  /** Says that an operator is to run on many reals. The first call in a JVM starts the thread. */
  public static void expect(Operator operator, boolean doubles) {
    if (!expectsFunctions && operator.has(Operator.Trait.APPROXIMATES)) {
      expectsFunctions = true;
    }
    if (STARTS.get() == 0
        && STARTS.getAndIncrement() == 0
        && Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread =
          new Thread(
              null,
              new Rehearsal(doubles ? LaneType.F64 : LaneType.F32),
              "tvec-rehearsal",
              0,
              false);
      thread.setDaemon(true);
      thread.setContextClassLoader(Rehearsal.class.getClassLoader());
      thread.start();
      running = thread;
    }
  }

  /** Ends the thread, if it still runs, and waits for that. */
  public static void stop() throws InterruptedException {
    Thread thread = running;
    if (thread != null) {
      thread.interrupt();
      thread.join();
      running = null;
    }
  }

  @Override
  public void run() {
    if (!Fma.IS_FAST) {
      return;
    }
    RegisterFile.Needs needs = new RegisterFile.Needs();
    needs.uniforms = RegisterFile.KINDS;
    Arrays.fill(needs.tiles, 0, RegisterFile.KINDS, 2);
    frame.provide(needs);
    for (int uniforms : new int[] {0b10, 0b11, 0b01}) {
      add(Opcode.FMA, real, real, uniforms, 0);
    }
    boolean hasFunctions = false;
    for (int round = 0;
        round < parts.getLast().firstRound + ROUNDS && !Thread.currentThread().isInterrupted();
        round++) {
      if (expectsFunctions && !hasFunctions) {
        hasFunctions = true;
        addLoopsOfFunctions(round);
      }
      for (Part part : parts) {
        play(part, round - part.firstRound);
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  /** The commonest first. */
  private void addLoopsOfFunctions(int round) {
    LaneType bits = real == LaneType.F32 ? LaneType.I32 : LaneType.I64;
    if (bits == LaneType.I32) {
      add(new Part(step(new IntegersByUniforms(), bits, bits, bits), LANES, firstRound(round)));
    } else {
      add(Opcode.MIN, bits, bits, 0, round);
      add(Opcode.SHL, bits, bits, 0b01, round);
    }
    add(Opcode.REINTERPRET, real, bits, 0, round);
    add(Opcode.REINTERPRET, bits, real, 0, round);
    add(Opcode.LT, real, LaneType.BOOL, 0, round);
    add(Opcode.DIV, real, real, 0, round);
    add(Opcode.SELECT, LaneType.BOOL, real, 0, round);
    add(Opcode.FMA, real, real, 0, round);
    add(Opcode.EQ, real, LaneType.BOOL, 0, round);
    add(Opcode.ABS, real, real, 0, round);
    add(Opcode.SQRT, real, real, 0, round);
    add(Opcode.NEG, real, real, 0, round);
    add(Opcode.CONVERT, bits, real, 0, round);
  }

  private int firstRound(int now) {
    return now + parts.size() / LOOPS_IN_ROUND;
  }

  private void add(Opcode opcode, LaneType from, LaneType to, int uniforms, int round) {
    Unit loop = Objects.requireNonNull(Loops.of(opcode, from, to, uniforms));
    add(
        new Part(
            step(loop, from, opcode == Opcode.SELECT ? to : from, to),
            opcode == Opcode.FMA && uniforms != 0 ? MULTIPLY_ADD_LANES : LANES,
            firstRound(round)));
  }

  private void add(Part part) {
    parts.add(part);
    Priming.spare(part.step.unit);
    call(part.step, 1, 1);
    call(part.step, 0, OPENING_CALLS);
  }

  /** Its operands are the first registers of their kinds, which stay blank. */
  private static Decoded step(Unit loop, LaneType first, LaneType others, LaneType result) {
    Decoded step =
        new Decoded(
            DecodedKernel.Action.TILE_COMPUTE,
            RegisterFile.BANKS + RegisterFile.kind(result),
            RegisterFile.kind(first),
            RegisterFile.kind(others));
    step.third = step.fourth = step.fifth = step.sixth = step.second;
    step.unit = loop;
    return step;
  }

  private void play(Part part, int age) {
    if (age >= BUSY_ROUNDS) {
      call(part.step, part.lanes, 1);
    } else if (age >= 0) {
      call(part.step, part.lanes, LANES_IN_ROUND / part.lanes);
      call(part.step, 0, LANES_IN_ROUND / Priming.LANES_PER_CALL);
    }
  }

  private void call(Decoded step, int lanes, int times) {
    frame.lanes = lanes;
    for (int call = 0; call < times; call++) {
      step.unit.run(step, frame);
    }
  }
}
