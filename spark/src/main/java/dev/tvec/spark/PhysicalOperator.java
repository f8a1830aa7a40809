package dev.tvec.spark;

import dev.tvec.spark.LogicalOperator.Extend;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Hides the physical operator from users. Spark copies nodes by reflection, so their classes must
 * be public.
 */
final class PhysicalOperator {
  private PhysicalOperator() {}

  /**
   * The physical form of {@link Extend}. It works on columns if its child does, and then copies
   * none.
   */
  public static final class ExtendExec extends SparkPlan {
    final Extension extension;
    final Seq<Attribute> inputs;
    final Seq<Attribute> added;
    final SparkPlan child;

    /** Spark copies a node through its public constructor, from its product's elements. */
    public ExtendExec(
        Extension extension, Seq<Attribute> inputs, Seq<Attribute> added, SparkPlan child) {
      this.extension = extension;
      this.inputs = inputs;
      this.added = added;
      this.child = child;
    }

    @Override
    public boolean supportsColumnar() {
      return child.supportsColumnar();
    }

    @Override
    public Partitioning outputPartitioning() {
      return child.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
      return child.outputOrdering();
    }

    @Override
    public RDD<InternalRow> doExecute() {
      // A field would drag the whole plan into the closure.
      Extension work = extension;
      Selection selection = selection();
      StructType all = schema();
      return child
          .execute()
          .toJavaRDD()
          .mapPartitions(
              rows -> new ExtendedRows(rows, new NewColumns(work, selection), work.added, all),
              true)
          .rdd();
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
      Extension work = extension;
      Selection selection = selection();
      return child
          .executeColumnar()
          .toJavaRDD()
          .mapPartitions(
              batches -> new ExtendedBatches(batches, new NewColumns(work, selection), work.added),
              true)
          .rdd();
    }

    /** The optimiser drops and moves columns, so the inputs are looked up again. */
    private Selection selection() {
      List<Long> ids =
          ScalaLists.list(child.output()).stream().map(column -> column.exprId().id()).toList();
      return extension.selection.at(
          ScalaLists.list(inputs).stream()
              .map(column -> ids.indexOf(column.exprId().id()))
              .toList());
    }

    private List<Object> fields() {
      return List.of(extension, inputs, added, child);
    }

    @Override
    public Seq<Attribute> output() {
      return ScalaLists.joined(child.output(), added);
    }

    @Override
    public AttributeSet producedAttributes() {
      return ScalaLists.set(added);
    }

    @Override
    public Seq<SparkPlan> children() {
      return ScalaLists.of(List.of(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
      return new ExtendExec(extension, inputs, added, children.head());
    }

    @Override
    public int productArity() {
      return fields().size();
    }

    @Override
    public Object productElement(int index) {
      return fields().get(index);
    }

    @Override
    public boolean canEqual(Object other) {
      return other instanceof ExtendExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ExtendExec node && fields().equals(node.fields());
    }

    @Override
    public int hashCode() {
      return fields().hashCode();
    }
  }
}
