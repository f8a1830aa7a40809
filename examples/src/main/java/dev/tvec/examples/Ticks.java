package dev.tvec.examples;

import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.Summary;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.List;

/**
 * Makes minute bars for each symbol from a day's trades, and finds the quote in force at each
 * trade.
 */
final class Ticks {
  private static final int SYMBOLS = 20;
  private static final int MINUTES = 390;
  private static final long MINUTE = 60_000_000;
  private static final int BARS = SYMBOLS * MINUTES;

  /**
   * Both are in order of time, in microseconds. The quotes are those of an index, from time 0 on.
   */
  private record Day(
      long[] times,
      int[] symbols,
      double[] prices,
      double[] sizes,
      long[] quoteTimes,
      double[] quotes) {}

  /**
   * The bars are the rows open, high, low, close and volume-weighted price. One without trades is
   * NaN.
   */
  private record Report(double[] bars, double[] inForce) {
    Report(int trades) {
      this(new double[5 * BARS], new double[trades]);
    }
  }

  private Ticks() {}

  private static Report analyse(Day day, Report into) {
    I64 times = I64.wrap(day.times());
    Nesting bar =
        Nesting.byKey(I32.wrap(day.symbols()).mul(MINUTES).add(times.div(MINUTE).toI32()), BARS);
    F64 prices = F64.wrap(day.prices()).applyNesting(bar);
    F64 sizes = F64.wrap(day.sizes()).applyNesting(bar);
    Summary<F64> price = prices.summary();
    F64 weighted = prices.mul(sizes).addReduce().div(sizes.addReduce());
    TVecs.stack(0, List.of(price.first(), price.max(), price.min(), price.last(), weighted))
        .copyOut(into.bars());

    I64 latest = I64.wrap(day.quoteTimes()).upperBound(times).sub(1);
    F64.wrap(day.quotes()).gather(latest).copyOut(into.inForce());
    return into;
  }

  private static Report plainAnalyse(Day day, Report into) {
    double[] bars = into.bars();
    double[] volumes = new double[BARS];
    Arrays.fill(bars, Double.NaN);
    for (int i = 0, quote = 0; i < day.times().length; i++) {
      int bar = day.symbols()[i] * MINUTES + (int) (day.times()[i] / MINUTE);
      double price = day.prices()[i];
      if (volumes[bar] == 0) {
        bars[bar] = bars[BARS + bar] = bars[2 * BARS + bar] = price;
        bars[4 * BARS + bar] = 0;
      }
      bars[BARS + bar] = Math.max(bars[BARS + bar], price);
      bars[2 * BARS + bar] = Math.min(bars[2 * BARS + bar], price);
      bars[3 * BARS + bar] = price;
      bars[4 * BARS + bar] += price * day.sizes()[i];
      volumes[bar] += day.sizes()[i];
      while (quote + 1 < day.quotes().length && day.quoteTimes()[quote + 1] <= day.times()[i]) {
        quote++;
      }
      into.inForce()[i] = day.quotes()[quote];
    }
    for (int bar = 0; bar < BARS; bar++) {
      bars[4 * BARS + bar] /= volumes[bar];
    }
    return into;
  }

  static void run(Arguments arguments) {
    int trades = arguments.count(0, 2_000_000);
    Rng rng = new Rng(1);
    Day day =
        new Day(
            rng.uniformI64(0, MINUTES * MINUTE, trades).sort().copyOut(),
            rng.uniformI32(0, SYMBOLS, trades).copyOut(),
            rng.normalF64(trades).mul(0.01).addScan().add(100).copyOut(),
            rng.uniformI32(1, 500, trades).toF64().copyOut(),
            I64.of(0).concat(rng.uniformI64(0, MINUTES * MINUTE, trades).sort()).copyOut(),
            rng.normalF64(trades + 1L).addScan().add(5000).copyOut());
    Report ours = new Report(trades);
    Report expected = new Report(trades);
    System.out.printf("Making %,d bars from %,d trades%n", BARS, trades);
    Timed.tvec(() -> analyse(day, ours));
    Timed.plain(() -> plainAnalyse(day, expected));
    System.out.printf("The index stood at %.2f at the last trade%n", ours.inForce()[trades - 1]);
    CrossCheck.close("bars", ours.bars(), expected.bars(), 1e-9);
    CrossCheck.close("quote", ours.inForce(), expected.inForce(), 0);
  }
}
