package dev.tvec.spark;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Hides the logical operator from users. Spark copies nodes by reflection, so their classes must be
 * public.
 */
final class LogicalOperator {
  private LogicalOperator() {}

  /**
   * The logical operator: its child's columns, and then those that a function computes from {@code
   * inputs}.
   */
  public static final class Extend extends LogicalPlan {
    final Extension extension;
    final Seq<Attribute> inputs;
    final Seq<Attribute> added;
    final LogicalPlan child;

    /** Spark copies a node through its public constructor, from its product's elements. */
    public Extend(
        Extension extension, Seq<Attribute> inputs, Seq<Attribute> added, LogicalPlan child) {
      this.extension = extension;
      this.inputs = inputs;
      this.added = added;
      this.child = child;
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
    public Seq<LogicalPlan> children() {
      return ScalaLists.of(List.of(child));
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
      return new Extend(extension, inputs, added, children.head());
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
      return other instanceof Extend;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Extend node && fields().equals(node.fields());
    }

    @Override
    public int hashCode() {
      return fields().hashCode();
    }
  }
}
