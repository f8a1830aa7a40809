package dev.tvec.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ColumnsTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = LocalSpark.start(6, 3);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static Dataset<Row> table(long rows, String... expressions) {
    return spark.range(0, rows, 1, 4).selectExpr(expressions);
  }

  @Test
  void addsAColumnAndKeepsTheOthers() {
    Dataset<Row> data = table(1000, "concat('row ', id) name", "double(id) x", "float(id % 7) y");
    List<Row> rows =
        Columns.of(data, "x", "y")
            .batchRows(64)
            .withColumn("z", batch -> batch.f64("x").sqrt().add(batch.f32("y").toF64()))
            .collectAsList();
    assertEquals(
        LongStream.range(0, 1000)
            .mapToObj(
                i ->
                    RowFactory.create(
                        "row " + i, (double) i, (float) (i % 7), Math.sqrt((double) i) + i % 7))
            .toList(),
        rows);
  }

  @Test
  void everyTypeGoesInAndComesOut() {
    Dataset<Row> data =
        table(1, "true a", "tinyint(2) b", "smallint(3) c", "4 d", "5L e", "float(6) f", "7D g");
    Dataset<Row> result =
        Columns.of(data, data.columns())
            .withColumns(
                List.of("h", "i", "j", "k", "l", "m", "n"),
                batch ->
                    List.of(
                        batch.bool("a").not(),
                        batch.i8("b").neg(),
                        batch.i16("c").neg(),
                        batch.i32("d").neg(),
                        batch.i64("e").neg(),
                        batch.f32("f").neg(),
                        batch.f64("g").neg()));
    assertEquals(
        RowFactory.create(false, (byte) -2, (short) -3, -4, -5L, -6f, -7d),
        result.drop(data.columns()).first());
  }

  @Test
  void aNullGivesNullAndIsNeverSeenAsZero() {
    Dataset<Row> data =
        table(100, "id", "if(id % 3 = 0 or id < 30, null, id) `a.b`", "int(null) unread");
    Columns columns = Columns.of(data, "id", "a.b").batchRows(10);
    for (Row row : columns.withColumn("q", batch -> batch.i64("a.b").rdiv(1000)).collectAsList()) {
      assertEquals(row.isNullAt(1) ? null : 1000 / row.getLong(1), row.get(3));
    }
    assertEquals(31, columns.reduce(batch -> batch.i64("a.b").minReduce(), I64::min).item());
    assertEquals(
        LongStream.range(30, 100).filter(i -> i % 3 != 0).sum(),
        columns.reduce(batch -> batch.i64("id").addReduce(), I64::add).item());
  }

  @Test
  void combinesInRowOrderThoughTheFirstPartitionEndsLast() {
    I64 all =
        Columns.of(table(40, "id"), "id")
            .batchRows(4)
            .reduce(
                batch -> {
                  if (TaskContext.getPartitionId() == 0) {
                    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                  }
                  return batch.i64("id");
                },
                I64::concat);
    assertArrayEquals(LongStream.range(0, 40).toArray(), all.copyOut());
  }

  @Test
  void reducesToAVectorAfterAShuffle() {
    Dataset<Row> data = table(1000, "id % 3 key", "double(id) x").repartition(5);
    F64 sums =
        Columns.of(data, "key", "x")
            .reduce(
                batch ->
                    batch.f64("x").applyNesting(Nesting.byKey(batch.i64("key"), 3)).addReduce(),
                F64::add);
    assertArrayEquals(new double[] {166_833, 166_167, 166_500}, sums.copyOut());
  }

  @Test
  void noRowsReduceToTheIdentity() {
    Columns nothing = Columns.of(table(5, "double(null) x"), "x");
    assertEquals(1, nothing.reduce(batch -> batch.f64("x").mulReduce(), F64::mul).item());
  }

  @Test
  void anEngineHasTheTasksCoresAndKeepsItsPlansBetweenJobs() {
    Columns columns = Columns.of(table(400, "double(id) x"), "x");
    BatchFunction<F64> sum = batch -> batch.f64("x").exp().tanh().addReduce();
    BatchFunction<I64> engine =
        _ -> I64.of(Engine.current().threads(), Engine.current().stats().cacheMisses());
    double first = columns.reduce(sum, F64::add).item();
    columns.reduce(engine, I64::max);
    long[] before = columns.reduce(engine, I64::max).copyOut();
    assertEquals(first, columns.reduce(sum, F64::add).item());
    assertEquals(3, before[0]);
    assertTrue(before[1] > 0);
    assertArrayEquals(before, columns.reduce(engine, I64::max).copyOut());
  }

  @Test
  void mistakesAreNamedBeforeAJobRuns() {
    Dataset<Row> data = table(4, "id", "string(id) name");
    Columns ids = Columns.of(data, "id");
    assertRefused("exactly one column x among [id, name]", () -> Columns.of(data, "x"));
    assertRefused("column name is string; cast it", () -> Columns.of(data, "name"));
    assertRefused(
        "column id holds I64, not F64", () -> ids.withColumn("y", batch -> batch.f64("id")));
    assertRefused(
        "not among those chosen: [id]", () -> ids.withColumn("y", batch -> batch.f64("x")));
    assertRefused(
        "Y is named twice",
        () ->
            ids.withColumns(List.of("y", "Y"), batch -> List.of(batch.i64("id"), batch.i64("id"))));
    assertRefused("returns 0 vectors", () -> ids.withColumns(List.of("y"), _ -> List.of()));
    assertRefused("room for a row", () -> ids.batchRows(0));
  }

  @Test
  void aColumnOfTheWrongLengthFailsTheJob() {
    Dataset<Row> sums =
        Columns.of(table(8, "id"), "id").withColumn("sum", batch -> batch.i64("id").addReduce());
    String message = assertThrows(SparkException.class, sums::collectAsList).getMessage();
    assertTrue(message.contains("column sum got 1 values for 2 rows"), message);
  }

  @Test
  void aNewColumnReplacesOneOfItsNameAndTheOthersStayThemselves() {
    Dataset<Row> data = table(3, "id x", "id + 10 y");
    Dataset<Row> result = Columns.of(data, "x").withColumn("X", batch -> batch.i64("x").neg());
    assertArrayEquals(new String[] {"X", "y"}, result.columns());
    assertEquals(
        RowFactory.create(-2L, 12L),
        result.select(col("x"), data.col("y")).collectAsList().getLast());
    assertEquals(3, result.join(result, "X").count());
    assertEquals(6, result.union(result).count());
  }

  @Test
  void columnarSourcesStayColumnarWithTheirNulls() {
    Dataset<Row> data = table(25_000, "id", "if(id % 3 = 0, null, id) x", "id unused").cache();
    Dataset<Row> result =
        Columns.of(data, "x")
            .batchRows(999)
            .withColumn("y", batch -> batch.i64("x").mul(2))
            .select("id", "y");
    List<Row> rows = result.collectAsList();
    assertEquals(25_000, rows.size());
    for (Row row : rows) {
      assertEquals(row.getLong(0) % 3 == 0 ? null : 2 * row.getLong(0), row.get(1));
    }
    String plan = result.queryExecution().executedPlan().toString();
    assertTrue(plan.matches("(?s).*ColumnarToRow\\s+[-+ ]+Extend .*"), plan);
    assertFalse(
        plan.lines()
            .anyMatch(line -> line.contains("InMemoryTableScan") && line.contains("unused")),
        plan);
    data.unpersist();
  }

  @Test
  void eachRowKeepsTheNameOfItsFile(@TempDir Path folder) throws IOException {
    for (int file = 0; file < 20; file++) {
      Files.writeString(folder.resolve(file + ".csv"), (file + "\n").repeat(3));
    }
    Dataset<Row> data = spark.read().schema("n int").csv(folder.toString()).coalesce(1);
    List<Row> rows =
        Columns.of(data, "n")
            .batchRows(7)
            .withColumn("m", batch -> batch.i32("n"))
            .selectExpr("m", "input_file_name()")
            .collectAsList();
    assertEquals(60, rows.size());
    rows.forEach(
        row -> assertTrue(row.getString(1).endsWith("/" + row.get(0) + ".csv"), row::toString));
  }

  @Test
  void theSessionsSettingsReachTheTasks(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("a.csv"), "2020-01-06 10:00:00\n2020-01-05 10:00:00 and more\n");
    SparkSession legacy = spark.newSession();
    legacy.conf().set("spark.sql.legacy.timeParserPolicy", "LEGACY");
    Dataset<Row> days =
        legacy
            .read()
            .schema("t timestamp")
            .option("timestampFormat", "yyyy-MM-dd HH:mm:ss")
            .csv(folder.toString())
            .selectExpr("day(t) d");
    Columns columns = Columns.of(days, "d");
    assertEquals(11, columns.reduce(batch -> batch.i32("d").addReduce(), I32::add).item());
    assertEquals(
        11,
        columns.withColumn("e", batch -> batch.i32("d")).selectExpr("sum(e)").first().getLong(0));
  }

  @Test
  @Timeout(60)
  void aReductionIsObservedAndCarriesTheSessionsTags() throws InterruptedException {
    Observation rows = new Observation();
    spark.addTag("mine");
    Bool tagged =
        Columns.of(table(9, "id").observe(rows, count("id").as("n")), "id")
            .reduce(
                _ ->
                    Bool.constant(
                        TaskContext.get().getLocalProperty("spark.job.tags").contains("mine")),
                Bool::and);
    spark.clearTags();
    assertTrue(tagged.item());
    assertEquals(9L, rows.getAsJava().get("n"));
  }

  @Test
  void integerSumsWrap() {
    Columns large = Columns.of(table(2, Integer.MAX_VALUE + " n"), "n");
    assertEquals(-2, large.reduce(batch -> batch.i32("n").addReduce(), I32::add).item());
    assertEquals(
        2L * Integer.MAX_VALUE,
        large.reduce(batch -> batch.i32("n").toI64().addReduce(), I64::add).item());
  }

  private static void assertRefused(String reason, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
