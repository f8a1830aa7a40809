package dev.tvec.examples;

import java.io.IOException;
import java.util.List;

/** Runs an example by name. Exits with 1 if its check fails, and with 2 for bad input. */
public final class Examples {
  interface Program {
    void run(Arguments arguments) throws IOException;
  }

  /** {@code parameters} names each argument in brackets. */
  record Example(String name, String parameters, String summary, Program program) {
    String usage() {
      return name + " " + parameters;
    }
  }

  static final List<Example> ALL =
      List.of(
          new Example(
              "black-scholes",
              "[OPTIONS]",
              "prices European calls in one kernel",
              BlackScholes::run),
          new Example(
              "binomial", "[OPTIONS] [STEPS]", "prices American puts on a tree", Binomial::run),
          new Example(
              "monte-carlo", "[PATHS] [STEPS]", "prices Asian and European calls", MonteCarlo::run),
          new Example("garch", "[RETURNS]", "filters volatility by a recurrence", Garch::run),
          new Example("ticks", "[TRADES]", "makes bars, and joins trades to quotes", Ticks::run),
          new Example("similarity", "[ITEMS]", "finds the ten nearest embeddings", Similarity::run),
          new Example(
              "risk",
              "[ASSETS] [SCENARIOS]",
              "finds a portfolio's value at risk",
              ValueAtRisk::run),
          new Example(
              "spectrogram",
              "[WINDOWS] [OUT.png]",
              "draws a signal's frequencies",
              Spectrogram::run),
          new Example(
              "basket", "[PATHS] [ASSETS]", "finds a basket's Greeks by one gradient", Basket::run),
          new Example(
              "smile", "[QUOTES]", "fits volatilities to prices by Gauss-Newton", Smile::run),
          new Example("blur", "[IN.png] [OUT.png] [SIGMA]", "blurs an image", Blur::run),
          new Example("heat", "[SIDE] [STEPS]", "diffuses heat with a 27-point stencil", Heat::run),
          new Example("matmul", "[SIDE]", "multiplies dense matrices", Matmul::run),
          new Example("spmv", "[FILE.mtx]", "multiplies a sparse matrix in each form", Spmv::run),
          new Example("pagerank", "[PAGES]", "ranks the pages of a random web", PageRank::run),
          new Example("quicksort", "[COUNT]", "sorts all partitions at once", Quicksort::run),
          new Example(
              "quickhull", "[POINTS]", "finds a convex hull, all edges at once", Quickhull::run),
          new Example(
              "collisions", "[BODIES]", "packs candidate pairs into contacts", Collisions::run),
          new Example("primes", "[LIMIT]", "counts primes by trial division", Primes::run),
          new Example(
              "mandelbrot", "[WIDTH] [OUT.png]", "draws the Mandelbrot set", Mandelbrot::run),
          new Example(
              "bfs", "[VERTICES] [random|path]", "searches a graph breadth first", Bfs::run),
          new Example(
              "arrow", "[ROWS]", "computes on Arrow columns without a copy", ArrowColumns::run));

  private Examples() {}

  public static void main(String[] words) {
    System.exit(run(List.of(words)));
  }

  /** Returns the exit status. */
  static int run(List<String> words) {
    if (words.isEmpty() || isHelp(words.getFirst())) {
      System.out.print(list());
      return 0;
    }
    for (Example example : ALL) {
      if (example.name().equals(words.getFirst())) {
        return run(example, words.subList(1, words.size()));
      }
    }
    System.err.print("There is no example named '" + words.getFirst() + "'.\n" + list());
    return 2;
  }

  static int run(Example example, List<String> words) {
    String usage = "Usage: ./tvec example " + example.usage();
    if (!words.isEmpty() && isHelp(words.getFirst())) {
      System.out.println(usage);
      return 0;
    }
    try {
      example.program().run(new Arguments(example.parameters(), words));
      System.out.println("tvec agrees with plain Java.");
      return 0;
    } catch (CrossCheck.Mismatch e) {
      System.err.println(example.name() + ": MISMATCH: " + e.getMessage());
      return 1;
    } catch (Arguments.Invalid e) {
      System.err.println(example.name() + ": " + e.getMessage() + "\n" + usage);
    } catch (IOException e) {
      System.err.println(example.name() + ": " + e.getMessage());
    } catch (OutOfMemoryError e) {
      long megabytes = Runtime.getRuntime().maxMemory() >> 20;
      System.err.println(
          example.name()
              + ": this size does not fit a heap of "
              + megabytes
              + " MB; choose a smaller one, or raise -Xmx");
    }
    return 2;
  }

  private static boolean isHelp(String word) {
    return word.equals("--help") || word.equals("-h");
  }

  private static String list() {
    StringBuilder list = new StringBuilder("Usage: ./tvec example NAME [ARG...]\n\n");
    for (Example example : ALL) {
      list.append("  %-33s %s\n".formatted(example.usage(), example.summary()));
    }
    return list.toString();
  }
}
