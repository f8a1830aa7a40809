package dev.tvec.codecache;

import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.interpreter.Idiom;
import dev.tvec.vip.interpreter.Phrasing;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The idioms that have vector code. They are learnt from promoted kernels when the promoter has
 * nothing else to do, since a program tends to use the same functions again.
 */
final class Vocabulary {
  private static final int MOST_UNREAD = 16;

  /** Enough for HotSpot to give C2 a method that each of them calls once. */
  private static final int PRACTICE_CALLS = 20_000;

  private static final long LONGEST_PRACTICE_NANOS = 400_000_000;

  /** After so many it gives way, if a kernel has become hot. */
  private static final int CALLS_IN_STEP = 100;

  // Only the promoter's thread touches these.
  private final Deque<Kernel> unread = new ArrayDeque<>();
  private final Set<Idiom> seen = new HashSet<>();
  private final Deque<Idiom> wanted = new ArrayDeque<>();
  private @Nullable Kernel teacher;

  private final Map<Idiom, TieredKernel> kernels = new ConcurrentHashMap<>();

  /** What a new kernel may call. */
  Map<Idiom, Launcher> ready() {
    Map<Idiom, Launcher> ready = new LinkedHashMap<>();
    for (Idiom idiom : kernels.isEmpty() ? List.<Idiom>of() : Idiom.all()) {
      TieredKernel kernel = kernels.get(idiom);
      if (kernel != null && kernel.current().mayBox) {
        ready.put(idiom, kernel);
      }
    }
    return ready;
  }

  void note(TieredKernel reviewed) {
    if (reviewed.current().mayBox) {
      unread.addFirst(reviewed.kernel);
      if (unread.size() > MOST_UNREAD) {
        unread.removeLast();
      }
    }
  }

  boolean hasWork() {
    return !unread.isEmpty() || !wanted.isEmpty() || teacher != null;
  }

  /** Has one more idiom reviewed, if the promoted kernels have a new one. */
  void learn(Promoter promoter) {
    while (!unread.isEmpty()) {
      Kernel read = unread.removeFirst();
      List<Idiom> fresh =
          new Phrasing(read, Idiom.all())
              .idioms().stream().flatMap(Idiom::worthLearning).filter(seen::add).toList();
      teacher = wanted.addAll(fresh) ? read : teacher;
    }
    if (wanted.isEmpty()) {
      if (teacher != null) {
        promoter.request(new Practice(teacher, promoter));
      }
      teacher = null;
      return;
    }
    Idiom idiom = wanted.remove();
    TieredKernel kernel =
        new TieredKernel(idiom.kernel(), Tier.interpreting(idiom.kernel(), Map.of()), promoter);
    // Its watch must know the interpreter's speed, to notice if HotSpot discards the code.
    new Samples(idiom.kernel())
        .timeLarge((buffers, scalars) -> kernel.run(buffers, scalars, scalars[0]), 0);
    kernels.put(idiom, kernel);
    promoter.insist(kernel);
  }

  /**
   * Interprets the kernel that had new idioms, now with them. Its generated code took over before
   * C2 had all of the interpreter, and the next expression would wait for that.
   */
  private final class Practice implements Runnable {
    private final Code code;
    private final Samples samples;
    private final Promoter promoter;
    private int calls;
    private long nanos;

    Practice(Kernel kernel, Promoter promoter) {
      this.code = Tier.interpreting(kernel, ready()).code();
      this.samples = new Samples(kernel);
      this.promoter = promoter;
    }

    @Override
    public void run() {
      for (int i = 0; i < CALLS_IN_STEP; i++) {
        nanos += samples.timeLarge(code, calls++ % Samples.LARGE);
      }
      if (calls < PRACTICE_CALLS && nanos < LONGEST_PRACTICE_NANOS && !promoter.hasWork()) {
        promoter.request(this);
      }
    }
  }
}
