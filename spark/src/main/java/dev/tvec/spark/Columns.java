package dev.tvec.spark;

import static java.util.Objects.requireNonNull;

import dev.tvec.TVec;
import dev.tvec.spark.LogicalOperator.Extend;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Chosen columns of a {@link Dataset}, to which tvec functions are applied in batches. Immutable.
 *
 * {@snippet :
 * Dataset<Row> withLength =
 *     Columns.of(points, "x", "y").withColumn("length", rows -> rows.f64("x").hypot(rows.f64("y")));
 * }
 *
 * <p>Nulls are treated as in SQL. A row with a null in a chosen column is in no batch: its new
 * columns are null, and a reduction skips it.
 */
public final class Columns {
  private static final int DEFAULT_BATCH_ROWS = 8192;

  private final Dataset<?> data;
  private final Selection selection;

  private Columns(Dataset<?> data, Selection selection) {
    this.data = data;
    this.selection = selection;
  }

  /**
   * The columns of {@code data} with exactly these names.
   *
   * @throws IllegalArgumentException if there is none, if one is missing, ambiguous or of a type
   *     that {@link Batch} lacks, or if {@code data} is a stream or comes from Spark Connect
   */
  public static Columns of(Dataset<?> data, String... names) {
    requireNonNull(data, "the dataset is null");
    if (!(data instanceof org.apache.spark.sql.classic.Dataset<?>) || data.isStreaming()) {
      throw new IllegalArgumentException(
          "tvec needs a batch Dataset of a classic session, not a stream or Spark Connect's");
    }
    if (names.length == 0) {
      throw new IllegalArgumentException("choose at least one column");
    }
    return new Columns(data, Selection.of(data.schema(), List.of(names), DEFAULT_BATCH_ROWS));
  }

  /** The same columns, in batches of at most this many rows. The default is 8,192. */
  public Columns batchRows(int rows) {
    if (rows < 1) {
      throw new IllegalArgumentException("a batch must have room for a row, but got " + rows);
    }
    return new Columns(data, new Selection(selection.inputs(), rows));
  }

  /** As {@link #withColumns}, for one new column. */
  public Dataset<Row> withColumn(String name, BatchFunction<? extends TVec<?>> function) {
    return withColumns(List.of(name), batch -> List.of(function.apply(batch)));
  }

  /**
   * All of the dataset's columns, and then a new one for each name, in the same rows and
   * partitions. As in Spark, a name that a column has already replaces that column. {@code
   * function} returns a vector for each name, with one element for each row of its batch. It is
   * first called here on an empty batch, for the types of the new columns.
   */
  public Dataset<Row> withColumns(
      List<String> names, BatchFunction<List<? extends TVec<?>>> function) {
    List<? extends TVec<?>> samples = function.apply(BatchBuilder.empty(selection));
    if (samples.size() != names.size()) {
      throw new IllegalArgumentException(
          "the function returns " + samples.size() + " vectors for the columns " + names);
    }
    SparkSession session = data.queryExecution().sparkSession();
    StructType added = new StructType();
    StructType hidden = new StructType();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      boolean exact = session.sessionState().conf().caseSensitiveAnalysis();
      if (names.subList(0, i).stream().anyMatch(exact ? name::equals : name::equalsIgnoreCase)) {
        throw new IllegalArgumentException("the new column " + name + " is named twice");
      }
      DataType type = ColumnType.of(samples.get(i)).sql;
      added = added.add(name, type);
      hidden = hidden.add("tvec_" + NamedExpression.newExprId().id(), type);
    }
    LogicalPlan child = data.queryExecution().commandExecuted();
    List<Attribute> inputs =
        selection.inputs().stream().map(input -> child.output().apply(input.field())).toList();
    Seq<Attribute> outputs =
        ScalaLists.of(
            new ArrayList<Attribute>(ScalaLists.list(DataTypeUtils.toAttributes(hidden))));
    ExtendStrategy.install(session);
    Dataset<Row> extended =
        org.apache.spark.sql.classic.Dataset.ofRows(
            session,
            new Extend(
                new Extension(selection, function, added), ScalaLists.of(inputs), outputs, child));
    // Under aliases, the new columns follow Spark's own rules for names and for self-joins.
    for (int i = 0; i < names.size(); i++) {
      extended = extended.withColumn(names.get(i), named(hidden.fieldNames()[i]));
    }
    return extended.drop(hidden.fieldNames());
  }

  /**
   * Runs a job that reduces each batch to a dense vector and combines those in the order of their
   * rows, whichever task ends first. The same partitions and batch size give the same bits. With no
   * rows, the result is {@code function}'s for an empty batch.
   */
  public <V extends TVec<V>> V reduce(BatchFunction<V> function, Combiner<V> combiner) {
    Dataset<Row> narrow =
        data.select(
            selection.names().stream().distinct().map(Columns::named).toArray(Column[]::new));
    Reduction<V> reduction =
        new Reduction<>(
            Selection.of(narrow.schema(), selection.names(), selection.batchRows()),
            requireNonNull(function, "the function is null"),
            requireNonNull(combiner, "the combiner is null"));
    // Only an SQL execution hands the session's settings to the tasks, can be cancelled by its
    // tags, and is observed.
    QueryExecution query = narrow.queryExecution();
    return reduction.ofAll(
        SQLExecution.withNewExecutionId(
            query,
            Option.apply("reduce"),
            () -> query.toRdd().toJavaRDD().mapPartitions(reduction::ofPartition).collect()));
  }

  /** Quotes the name, in which a dot would otherwise select a field. */
  private static Column named(String name) {
    return new Column("`" + name.replace("`", "``") + "`");
  }
}
