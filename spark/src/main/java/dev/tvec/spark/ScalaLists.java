package dev.tvec.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Scala's collections, from Java. */
final class ScalaLists {
  private ScalaLists() {}

  static <T> Seq<T> of(List<T> list) {
    return CollectionConverters.asScala(list).toList();
  }

  static <T> List<T> list(Seq<T> sequence) {
    return CollectionConverters.asJava(sequence);
  }

  static <T> Seq<T> joined(Seq<T> first, Seq<T> second) {
    List<T> all = new ArrayList<>(list(first));
    all.addAll(list(second));
    return of(all);
  }

  static AttributeSet set(Seq<Attribute> attributes) {
    return AttributeSet.apply(of(new ArrayList<Expression>(list(attributes))));
  }
}
