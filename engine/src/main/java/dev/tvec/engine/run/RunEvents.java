package dev.tvec.engine.run;

import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.Recorder;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** Flight Recorder events. Their classes load only once a recording has started. */
final class RunEvents {
  @Name("dev.tvec.Optimize")
  @Label("Optimise")
  @Description("A graph missed the cache, and was planned")
  @Category("tvec")
  static final class Optimize extends Event {
    @Label("Terms")
    int terms;

    @Label("Stages")
    int stages;
  }

  @Name("dev.tvec.KernelRun")
  @Label("Kernel Run")
  @Description("One fused pass over data, on all its threads")
  @Category("tvec")
  @StackTrace(false)
  static final class KernelRun extends Event {
    @Label("Kind")
    String kind = "";

    @Label("Elements")
    long elements;

    @Label("Stages")
    int stages;
  }

  private RunEvents() {}

  static @Nullable Object beginOptimizing() {
    if (!Recorder.isOn()) {
      return null;
    }
    Optimize event = new Optimize();
    event.begin();
    return event;
  }

  static void endOptimizing(@Nullable Object begun, int terms, int stages) {
    if (begun != null) {
      Optimize event = (Optimize) begun;
      event.terms = terms;
      event.stages = stages;
      event.commit();
    }
  }

  static void run(Schedule.Entry entry, Run run) {
    if (!Recorder.isOn()) {
      run.execute(entry.tasks());
      return;
    }
    KernelRun event = new KernelRun();
    event.begin();
    run.execute(entry.tasks());
    if (event.shouldCommit()) {
      event.kind = entry.label();
      event.elements = entry.elements();
      event.stages = entry.notes().size();
      event.commit();
    }
  }
}
