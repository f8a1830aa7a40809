package dev.tvec.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkloadTest {
  @ParameterizedTest
  @EnumSource
  void peersComputeWhatThePlainLoopDoes(Workload workload) {
    int count = workload == Workload.BINOMIAL ? 5 : 5120;
    Problem problem = workload.problem(count);
    problem.loop().run();
    double expected = Data.checksum(problem.result());
    assertTrue(expected > 0);
    for (Peer peer : List.of(Peer.TVEC, Peer.STREAM, Peer.VECTOR_API)) {
      peer.contender(workload, count, problem)
          .ifPresent(
              contender -> {
                Suite.clear(problem.result());
                contender.work().run();
                double checksum = contender.checksum().getAsDouble();
                assertEquals(expected, checksum, workload.tolerance(count) * expected, peer.name());
              });
    }
  }
}
