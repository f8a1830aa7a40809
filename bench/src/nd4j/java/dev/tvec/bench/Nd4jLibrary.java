package dev.tvec.bench;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.ops.NDBase;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * The workloads that ND4J has operators for. Inputs are already in its memory, and a workspace
 * recycles the rest.
 */
final class Nd4jLibrary implements Contender.Library {
  private static final WorkspaceConfiguration WORKSPACE =
      WorkspaceConfiguration.builder().policyLearning(LearningPolicy.FIRST_LOOP).build();

  @Override
  @SuppressWarnings("try") // The workspace is used by being open.
  public Optional<Contender> of(Workload workload, int n) {
    Supplier<INDArray> program = program(workload, n);
    if (program == null) {
      return Optional.empty();
    }
    return Optional.of(
        new Contender(
            () -> {
              try (MemoryWorkspace scope =
                  Nd4j.getWorkspaceManager()
                      .getAndActivateWorkspace(WORKSPACE, workload.name() + n)) {
                INDArray unused = program.get();
              }
            },
            () -> {
              Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
              return Data.checksum(
                  program.get().castTo(DataType.DOUBLE).dup('c').data().asDouble());
            }));
  }

  private static @Nullable Supplier<INDArray> program(Workload workload, int n) {
    if (workload.family() == Workload.Family.PRIMITIVES) {
      return primitive(workload, n);
    }
    return switch (workload) {
      case BLACK_SCHOLES -> blackScholes(n);
      case BINOMIAL -> binomial(n);
      case MONTE_CARLO -> () -> monteCarlo(n);
      case CONVOLUTION -> convolution(Grids.sideOf(n));
      case MATMUL -> {
        int side = Grids.sideOf(n);
        INDArray a = Nd4j.createFromArray(Data.doubles(side * side, 1)).reshape(side, side);
        INDArray b = Nd4j.createFromArray(Data.doubles(side * side, 2)).reshape(side, side);
        yield () -> a.mmul(b);
      }
      default -> null;
    };
  }

  private static @Nullable Supplier<INDArray> primitive(Workload workload, int n) {
    INDArray a = Nd4j.createFromArray(Data.floats(n, 1));
    INDArray b = Nd4j.createFromArray(Data.floats(n, 2));
    INDArray out = Nd4j.create(DataType.FLOAT, n);
    return switch (workload) {
      case ADD -> () -> a.add(b, out);
      case EXPRESSION -> () -> a.mul(3, out).addi(a).subi(1);
      case MAX -> () -> Transforms.max(a, b);
      case SQRT -> () -> Transforms.sqrt(a);
      case EXP -> () -> Transforms.exp(a);
      case REDUCE -> () -> a.sum();
      case SCAN -> () -> new NDBase().cumsum(a, false, false, 0);
      case GATHER -> {
        INDArray index = Nd4j.createFromArray(Data.below(n, n, 2));
        yield () -> new NDBase().gather(a, index, 0);
      }
      default -> null;
    };
  }

  private static Supplier<INDArray> blackScholes(int n) {
    Finance.Book book = Finance.Book.of(n);
    INDArray spot = Nd4j.createFromArray(book.spot());
    INDArray strike = Nd4j.createFromArray(book.strike());
    INDArray years = Nd4j.createFromArray(book.years());
    INDArray volatility = Nd4j.createFromArray(book.volatility());
    return () -> {
      INDArray present = Transforms.exp(years.mul(-Finance.RATE), false).muli(strike);
      INDArray deviation = Transforms.sqrt(years).muli(volatility);
      INDArray upper =
          Transforms.log(spot.div(present), false).divi(deviation).addi(deviation.mul(0.5));
      return normal(upper).muli(spot).subi(normal(upper.sub(deviation)).muli(present));
    };
  }

  private static INDArray normal(INDArray x) {
    INDArray t = Transforms.abs(x).muli(Finance.TAIL_SCALE).addi(1).rdivi(1);
    INDArray series = t.mul(Finance.TAIL[4]);
    for (int i = 3; i >= 0; i--) {
      series.addi(Finance.TAIL[i]).muli(t);
    }
    INDArray tail = Transforms.exp(x.mul(x).muli(-0.5), false).muli(Finance.DENSITY).muli(series);
    return tail.rsubi(0.5).muli(Transforms.sign(x)).addi(0.5);
  }

  private static Supplier<INDArray> binomial(int n) {
    INDArray strikes =
        Nd4j.createFromArray(Data.floats(n, 1, 0.8f, 0.4f)).castTo(DataType.DOUBLE).reshape(1, n);
    INDArray leaves = Nd4j.createFromArray(Finance.leaves()).reshape(-1, 1);
    INDArray[] scratch = new INDArray[3];
    Arrays.setAll(scratch, _ -> Nd4j.create(DataType.DOUBLE, Finance.TREE_STEPS + 1, n));
    return () -> {
      INDArray prices = leaves.dup();
      INDArray values =
          Transforms.max(
              scratch[0].assign(0).addiRowVector(strikes).subiColumnVector(prices), 0, false);
      for (int nodes = Finance.TREE_STEPS; nodes > 0; nodes--) {
        prices = rows(prices, 0, nodes).muli(Finance.UP);
        INDArray up = rows(values, 1, nodes + 1).mul(Finance.UP_WEIGHT, rows(scratch[1], 0, nodes));
        INDArray exercise =
            rows(scratch[2], 0, nodes).assign(0).addiRowVector(strikes).subiColumnVector(prices);
        values =
            Transforms.max(
                rows(values, 0, nodes).muli(Finance.DOWN_WEIGHT).addi(up), exercise, false);
      }
      return values;
    };
  }

  private static INDArray rows(INDArray matrix, int from, int to) {
    return matrix.get(NDArrayIndex.interval(from, to), NDArrayIndex.all());
  }

  private static INDArray monteCarlo(int n) {
    INDArray price = Nd4j.ones(DataType.FLOAT, n);
    INDArray total = Nd4j.zeros(DataType.FLOAT, n);
    INDArray draws = Nd4j.create(DataType.FLOAT, n);
    for (int step = 0; step < Finance.PATH_STEPS; step++) {
      total.addi(
          price.muli(
              Transforms.exp(Nd4j.randn(draws).muli(Finance.SHOCK).addi(Finance.DRIFT), false)));
    }
    return Transforms.max(total.divi(Finance.PATH_STEPS).subi(0.5), 0, false).mean();
  }

  private static Supplier<INDArray> convolution(int side) {
    INDArray image = Nd4j.createFromArray(Data.floats(side * side, 1)).reshape(1, 1, side, side);
    INDArray weights =
        Nd4j.createFromArray(Grids.weights())
            .castTo(DataType.FLOAT)
            .reshape(Grids.TAPS, Grids.TAPS, 1, 1);
    Conv2DConfig configuration =
        Conv2DConfig.builder().kH(Grids.TAPS).kW(Grids.TAPS).pH(2).pW(2).build();
    return () -> Nd4j.cnn().conv2d(image, weights, configuration);
  }
}
