package dev.tvec.mm;

import jdk.jfr.FlightRecorder;

/** The Flight Recorder, which a JVM may lack. */
public final class Recorder {
  private static final boolean EXISTS = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Recorder() {}

  /** Whether it has been started. No class of its events may be loaded before that. */
  public static boolean isOn() {
    return EXISTS && FlightRecorder.isInitialized();
  }
}
