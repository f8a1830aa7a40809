package dev.tvec.engine.run;

import dev.tvec.engine.device.Residence;
import dev.tvec.ir.Walk;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.Recorder;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs of one plan that follow each other, as a loop's rounds do. They keep their calls, workers
 * and small temporaries, so that one costs little more than its kernels. It belongs to one thread.
 */
public final class Series implements AutoCloseable {
  private final Program program;
  private final Schedule schedule;
  private final Walk walk;
  private final Run run;
  private final @Nullable Storage[] bound;
  private boolean mayRecord;
  private @Nullable Tape tape;

  Series(Program program, Schedule schedule, Walk walk) {
    this.program = program;
    this.schedule = schedule;
    this.walk = walk;
    this.run = new Run(program, schedule, walk, 0);
    this.bound = new Storage[program.inputs.length + program.results.length];
    this.mayRecord = schedule.isSmall();
  }

  /**
   * Each input and output must be an array in every run or in none, and likewise one of just its
   * length if it is gathered from. No two may overlap, except that a result which {@linkplain
   * Program#inputUnder updates an input} must be that input.
   *
   * @param parameters for each slot, the elements of a parameter there
   */
  public void run(@Nullable Storage[] parameters, Storage[] outputs) {
    if (program.offloader == null
        || !program.offloader.tryToRun(schedule, walk, parameters, outputs, 0)) {
      runOnHost(parameters, outputs);
    }
  }

  /**
   * The same, where a device may hold the elements of inputs and outputs. It throws that device's
   * failures.
   */
  public void run(@Nullable Storage[] parameters, Storage[] outputs, Residence residence) {
    if (program.offloader == null
        || !program.offloader.tryRound(schedule, walk, parameters, outputs, residence)) {
      for (int i = 0; i < program.inputs.length; i++) {
        residence.fetch(program.input(i, walk, parameters));
      }
      Arrays.stream(outputs).forEach(residence::forget);
      runOnHost(parameters, outputs);
    }
  }

  public boolean gathersFromParameter(int slot) {
    return IntStream.range(0, program.inputs.length)
        .anyMatch(i -> program.inputSlots[i] == slot && schedule.isGathered(program.inputs[i]));
  }

  public boolean gathersFromResult(int result) {
    return schedule.isGathered(program.results[result]);
  }

  public boolean mayOffload() {
    return program.offloader != null && program.offloader.considers(schedule);
  }

  /** Too long for C2 to inline, for the reason that {@link Worker} gives. */
  private void runOnHost(@Nullable Storage[] parameters, Storage[] outputs) {
    int inputs = program.inputs.length;
    Tape recorded = tape;
    if (recorded != null && !Recorder.isOn()) {
      boolean moved = false;
      for (int i = 0; i < bound.length; i++) {
        Storage storage = i < inputs ? program.input(i, walk, parameters) : outputs[i - inputs];
        if (bound[i] != storage) {
          bound[i] = storage;
          moved = true;
        }
      }
      if (moved) {
        recorded.bind(bound);
      }
      program.resources.kernelsRun().add(recorded.entries);
      Mistake mistake = recorded.play(bound, true);
      if (mistake != null) {
        throw mistake.toException(walk, 0);
      }
      return;
    }
    for (int i = 0; mayRecord && i < program.inputs.length + outputs.length; i++) {
      Storage storage =
          i < outputs.length ? outputs[i] : program.input(i - outputs.length, walk, parameters);
      mayRecord = storage.array() != null;
    }
    TapeRecorder recorder = mayRecord ? new TapeRecorder(program) : null;
    run.recorder = recorder;
    run.repeat(parameters, outputs);
    mayRecord = false;
    run.recorder = null;
    if (recorder != null) {
      tape = recorder.finish();
    }
    if (recorder != null && tape != null) {
      run.close();
    }
  }

  @Override
  public void close() {
    run.close();
  }
}
