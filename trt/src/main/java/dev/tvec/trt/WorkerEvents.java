package dev.tvec.trt;

import dev.tvec.mm.Recorder;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/**
 * Flight Recorder events. Loading an event class starts much of the recorder, so events travel as
 * {@code Object}, and are null until somebody else has started it.
 */
final class WorkerEvents {
  private WorkerEvents() {}

  @Name("dev.tvec.WorkerBusy")
  @Label("Worker Busy")
  @Description("A worker took part in a parallel loop")
  @Category("tvec")
  @StackTrace(false)
  static final class Busy extends Event {
    @Label("Blocks")
    long blocks;
  }

  @Name("dev.tvec.WorkerWaiting")
  @Label("Worker Waiting")
  @Description("A worker had nothing to do")
  @Category("tvec")
  @StackTrace(false)
  static final class Waiting extends Event {}

  static @Nullable Object beginBusy() {
    if (!Recorder.isOn()) {
      return null;
    }
    Busy event = new Busy();
    event.begin();
    return event;
  }

  static void endBusy(@Nullable Object begun, long blocks) {
    if (begun != null) {
      Busy event = (Busy) begun;
      event.blocks = blocks;
      event.commit();
    }
  }

  static @Nullable Object beginWaiting() {
    if (!Recorder.isOn()) {
      return null;
    }
    Waiting event = new Waiting();
    event.begin();
    return event;
  }

  static void endWaiting(@Nullable Object begun) {
    if (begun != null) {
      ((Waiting) begun).commit();
    }
  }
}
