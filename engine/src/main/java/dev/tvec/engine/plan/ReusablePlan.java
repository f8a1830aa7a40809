package dev.tvec.engine.plan;

import dev.tvec.engine.device.Residence;
import dev.tvec.engine.run.Program;
import dev.tvec.engine.run.Series;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Outline;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph over parameters that is planned once and run many times. Thread-safe. */
public final class ReusablePlan {
  private final Program program;
  private final Outline outline;
  private final int[] slots;

  ReusablePlan(Program program, Outline outline, List<Node> inputs) {
    this.program = program;
    this.outline = outline;
    this.slots = inputs.stream().mapToInt(outline.walk()::indexOf).toArray();
  }

  /** Computes the results into {@code outputs}, which may overlap the inputs. */
  public void run(Storage[] inputs, Storage[] outputs) {
    run(inputs, outputs, 0);
  }

  /** The same for one piece of longer vectors: a fault's position counts from {@code origin}. */
  public void run(Storage[] inputs, Storage[] outputs, long origin) {
    program.run(
        outline, bySlot(inputs, new Storage[outline.walk().size()]), outputs.clone(), origin);
  }

  private @Nullable Storage[] bySlot(Storage[] inputs, @Nullable Storage[] parameters) {
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] >= 0) {
        parameters[slots[i]] = inputs[i];
      }
    }
    return parameters;
  }

  /** The number of the input that a result updates in place, or -1. */
  public int inputUnder(int result) {
    int slot = program.inputUnder(result);
    return slot < 0 ? -1 : Arrays.stream(slots).boxed().toList().indexOf(slot);
  }

  /** Its runs on one thread, under the rules of a {@link Series}. */
  public final class Runs implements AutoCloseable {
    private final Series series = program.series(outline);
    private final @Nullable Storage[] parameters = new Storage[outline.walk().size()];

    public void run(Storage[] inputs, Storage[] outputs) {
      series.run(bySlot(inputs, parameters), outputs);
    }

    /** A round of a loop whose data may stay on the device. */
    public void run(Storage[] inputs, Storage[] outputs, Residence residence) {
      series.run(bySlot(inputs, parameters), outputs, residence);
    }

    /** Whether it gathers single elements from that input. */
    public boolean gathersFromInput(int input) {
      return series.gathersFromParameter(slots[input]);
    }

    public boolean gathersFromResult(int result) {
      return series.gathersFromResult(result);
    }

    public boolean mayOffload() {
      return series.mayOffload();
    }

    @Override
    public void close() {
      series.close();
    }
  }

  /** The kernels that a run takes, as one of so many that leave their data on a device. */
  public String explain(long rounds) {
    return program.explain(outline, rounds);
  }

  /** The generated code that a run on arrays calls. */
  public List<Launcher> kernels() {
    return program.kernels(outline);
  }

  /** Whether it has an element-wise loop. */
  public boolean loops() {
    return IntStream.range(0, outline.walk().size())
        .anyMatch(slot -> outline.walk().form(slot).operation() instanceof Operation.Loop);
  }
}
