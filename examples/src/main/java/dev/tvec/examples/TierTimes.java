package dev.tvec.examples;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The milliseconds that kernels ran on each tier, summed over threads. */
record TierTimes(Map<String, Double> millis) {
  static final TierTimes NONE = new TierTimes(Map.of());

  private static final String INTERPRETER = "interpreter";

  /** A kernel's line in {@code Engine.profile()}: calls, milliseconds, tier and name. */
  private static final Pattern ROW = Pattern.compile("(?m)^ *\\d+ +(\\d+\\.\\d+) +(\\S+) +(.*)$");

  /** What ran between two readings of {@code Engine.profile()}. */
  static TierTimes between(String earlier, String later) {
    Map<String, TierTimes> before = byKernel(earlier);
    TierTimes sum = NONE;
    for (Map.Entry<String, TierTimes> kernel : byKernel(later).entrySet()) {
      sum = sum.plus(kernel.getValue().since(before.getOrDefault(kernel.getKey(), NONE)));
    }
    return sum;
  }

  /** Several kernels can have one name, so a name can be on several tiers. */
  private static Map<String, TierTimes> byKernel(String profile) {
    Map<String, TierTimes> kernels = new HashMap<>();
    for (Matcher row = ROW.matcher(profile); row.find(); ) {
      kernels.merge(
          row.group(3), of(row.group(2), Double.parseDouble(row.group(1))), TierTimes::plus);
    }
    return kernels;
  }

  private static TierTimes of(String tier, double millis) {
    return new TierTimes(Map.of(tier, millis));
  }

  private TierTimes since(TierTimes before) {
    Map<String, Double> growth = new HashMap<>(millis);
    before.millis.forEach((tier, time) -> growth.merge(tier, -time, Double::sum));
    // A kernel that changes tier takes its past time along, which hides when it changed.
    boolean moved = growth.values().stream().anyMatch(time -> time < 0);
    return moved ? of(INTERPRETER, Math.max(0, total() - before.total())) : new TierTimes(growth);
  }

  TierTimes plus(TierTimes other) {
    Map<String, Double> sum = new HashMap<>(millis);
    other.millis.forEach((tier, time) -> sum.merge(tier, time, Double::sum));
    return new TierTimes(sum);
  }

  double total() {
    return millis.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  double interpreted() {
    return millis.getOrDefault(INTERPRETER, 0.0);
  }

  /** Such as "vector", or "vector 80% + interpreter 20%". Tiers below 1% are left out. */
  String describe() {
    double total = total();
    if (total == 0) {
      return "none";
    }
    return millis.entrySet().stream()
        .filter(tier -> tier.getValue() >= 0.01 * total)
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .map(
            tier ->
                tier.getValue() > 0.99 * total
                    ? tier.getKey()
                    : "%s %.0f%%".formatted(tier.getKey(), 100 * tier.getValue() / total))
        .collect(joining(" + "));
  }
}
