package dev.tvec.spark;

import dev.tvec.spark.LogicalOperator.Extend;
import dev.tvec.spark.PhysicalOperator.ExtendExec;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Tells Spark's planner how to run an {@link Extend}. */
final class ExtendStrategy extends SparkStrategy {
  private static final SparkStrategy INSTANCE = new ExtendStrategy();

  private ExtendStrategy() {}

  static synchronized void install(SparkSession session) {
    ExperimentalMethods methods = session.experimental();
    if (!methods.extraStrategies().contains(INSTANCE)) {
      methods.extraStrategies_$eq(
          ScalaLists.joined(methods.extraStrategies(), ScalaLists.of(List.of(INSTANCE))));
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return ScalaLists.of(
        plan instanceof Extend node
            ? List.of(
                new ExtendExec(node.extension, node.inputs, node.added, planLater(node.child)))
            : List.of());
  }
}
