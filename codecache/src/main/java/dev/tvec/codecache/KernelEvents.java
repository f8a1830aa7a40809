package dev.tvec.codecache;

import dev.tvec.mm.Recorder;
import dev.tvec.spi.Kernel;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** Flight Recorder events. No event class is loaded until the recorder has been started. */
final class KernelEvents {
  private KernelEvents() {}

  @Category("tvec")
  @StackTrace(false)
  abstract static class KernelEvent extends Event {
    @Label("Kernel")
    @Nullable String kernel;

    @Label("Tier")
    @Nullable String tier;
  }

  @Name("dev.tvec.KernelGenerated")
  @Label("Kernel Generated")
  @Description("A backend was asked for a kernel's code")
  static final class Generated extends KernelEvent {
    @Label("Accepted")
    boolean accepted;
  }

  @Name("dev.tvec.KernelPromoted")
  @Label("Kernel Promoted")
  @Description("A tier took a kernel over, having measured faster")
  static final class Promoted extends KernelEvent {
    @Label("Speed-up")
    double speedUp;
  }

  @Name("dev.tvec.KernelDemoted")
  @Label("Kernel Demoted")
  @Description("A tier turned slow, and the kernel went back to the interpreter")
  static final class Demoted extends KernelEvent {}

  @Name("dev.tvec.KernelEvicted")
  @Label("Kernel Evicted")
  @Description("The cache was full and dropped a kernel")
  static final class Evicted extends KernelEvent {}

  static @Nullable Object beginGenerating() {
    if (!Recorder.isOn()) {
      return null;
    }
    Generated event = new Generated();
    event.begin();
    return event;
  }

  static void endGenerating(@Nullable Object begun, Kernel kernel, String tier, boolean accepted) {
    if (begun != null) {
      Generated event = (Generated) begun;
      event.kernel = kernel.name();
      event.tier = tier;
      event.accepted = accepted;
      event.commit();
    }
  }

  static void promoted(Kernel kernel, Tier tier, double speedUp) {
    if (Recorder.isOn()) {
      Promoted event = new Promoted();
      event.kernel = kernel.name();
      event.tier = tier.name();
      event.speedUp = speedUp;
      event.commit();
    }
  }

  static void demoted(Kernel kernel, Tier tier) {
    if (Recorder.isOn()) {
      Demoted event = new Demoted();
      event.kernel = kernel.name();
      event.tier = tier.name();
      event.commit();
    }
  }

  static void evicted(TieredKernel evicted) {
    if (Recorder.isOn()) {
      Evicted event = new Evicted();
      event.kernel = evicted.kernel.name();
      event.tier = evicted.tier();
      event.commit();
    }
  }
}
