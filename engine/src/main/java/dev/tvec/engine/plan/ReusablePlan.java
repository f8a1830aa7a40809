package dev.tvec.engine.plan;

import dev.tvec.engine.run.Program;
import dev.tvec.ir.Node;
import dev.tvec.ir.Outline;
import dev.tvec.mm.Storage;
import java.util.List;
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

  /**
   * Computes the results into {@code outputs}, which may overlap the inputs. A scatter into the
   * very memory of its base costs only its indices, unless the old base is read afterwards.
   */
  public void run(Storage[] inputs, Storage[] outputs) {
    run(inputs, outputs, 0);
  }

  /** The same for one piece of longer vectors: a fault's position counts from {@code origin}. */
  public void run(Storage[] inputs, Storage[] outputs, long origin) {
    @Nullable Storage[] parameters = new Storage[outline.walk().size()];
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] >= 0) {
        parameters[slots[i]] = inputs[i];
      }
    }
    program.run(outline, parameters, outputs.clone(), origin);
  }

  /** The kernels that a run takes. */
  public String explain() {
    return program.explain(outline);
  }
}
