package dev.tvec.engine.device;

import dev.tvec.llo.grid.GridStage;
import dev.tvec.llo.schedule.Schedule;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/**
 * The cost model: chooses the stages of a plan that a device runs. A plan costs the time of each
 * stage on its side, and a transfer for each buffer that both sides use.
 */
public final class Placer {
  /** Where a buffer's elements are before the plan runs, or must be after it. */
  public enum Home {
    /** Nowhere, or on both sides. */
    FREE,
    HOST,
    /** A part of a loop's state, which goes to the device once and comes back once. */
    ROUNDS,
    /** On the host, and the same in each round of a loop. */
    INVARIANT
  }

  private final List<GridStage> stages;
  private final double[] onHost;
  private final double[] onDevice;

  /** By buffer. */
  private final double[] transfers;

  private final int[] hostUsers;
  private final int[] deviceUsers;
  private final BitSet chosen = new BitSet();
  private double hostSeconds;
  private double seconds;

  /**
   * Starts with all that may go to the device there, and moves one stage at a time while that
   * gains.
   *
   * @param homes one for each buffer
   * @param rounds how often a loop runs the plan
   */
  public Placer(
      List<GridStage> stages,
      BitSet eligible,
      Schedule schedule,
      Home[] homes,
      long rounds,
      Rates rates) {
    this.stages = stages;
    this.onHost = new double[stages.size()];
    this.onDevice = new double[stages.size()];
    this.transfers = new double[homes.length];
    this.hostUsers = new int[homes.length];
    this.deviceUsers = new int[homes.length];
    for (int buffer = 0; buffer < homes.length; buffer++) {
      double once = rates.moving(schedule.bytes(buffer));
      transfers[buffer] = homes[buffer] == Home.INVARIANT ? once / rounds : once;
      hostUsers[buffer] = homes[buffer] == Home.HOST || homes[buffer] == Home.INVARIANT ? 1 : 0;
      deviceUsers[buffer] = homes[buffer] == Home.ROUNDS ? 1 : 0;
      seconds += homes[buffer] == Home.ROUNDS ? once / rounds : 0;
    }
    for (int i = 0; i < stages.size(); i++) {
      GridStage stage = stages.get(i);
      double bytes = stage.buffers().stream().mapToDouble(schedule::bytes).sum();
      onHost[i] = rates.onHost(stage, bytes);
      onDevice[i] = eligible.get(i) ? rates.onDevice(stage, bytes) : 0;
      hostSeconds += onHost[i];
      chosen.set(i, eligible.get(i));
      count(i, 1);
    }
    for (boolean gained = true; gained; ) {
      gained = false;
      for (int i = eligible.nextSetBit(0); i >= 0; i = eligible.nextSetBit(i + 1)) {
        gained |= movesWithGain(i);
      }
    }
  }

  private boolean movesWithGain(int stage) {
    double before = seconds;
    move(stage);
    // Rounding must not pass for a gain.
    if (seconds < before * (1 - 1e-9)) {
      return true;
    }
    move(stage);
    seconds = before;
    return false;
  }

  private void move(int stage) {
    count(stage, -1);
    chosen.flip(stage);
    count(stage, 1);
  }

  /** Adds a stage to its side, or with a sign of -1 takes it away. */
  private void count(int stage, int sign) {
    seconds += sign * (chosen.get(stage) ? onDevice : onHost)[stage];
    for (int buffer : stages.get(stage).buffers()) {
      seconds -= crossing(buffer);
      (chosen.get(stage) ? deviceUsers : hostUsers)[buffer] += sign;
      seconds += crossing(buffer);
    }
  }

  private double crossing(int buffer) {
    return hostUsers[buffer] > 0 && deviceUsers[buffer] > 0 ? transfers[buffer] : 0;
  }

  /** None unless the plan then beats the processor alone. */
  public BitSet chosen() {
    return seconds < hostSeconds ? chosen : new BitSet();
  }

  /** The estimates for an eligible stage, for people. */
  public String reason(int stage) {
    double moving =
        stages.get(stage).buffers().stream().mapToDouble(buffer -> transfers[buffer]).sum();
    return String.format(
        Locale.ROOT,
        "it should take %.3f ms on the processor and %.3f ms on the device, and moving all its data %.3f ms",
        1e3 * onHost[stage],
        1e3 * onDevice[stage],
        1e3 * moving);
  }
}
