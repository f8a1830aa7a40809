package dev.tvec.bench;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinearSuiteTest {
  @ParameterizedTest
  @EnumSource(LinearSuite.Task.class)
  void thePeerGivesTheSameAnswer(LinearSuite.Task task) {
    LinearSuite.Ways ways = LinearSuite.waysOf(task, 32);
    assertArrayEquals(ways.peer().get(), ways.tvec().get(), 1e-9);
  }
}
