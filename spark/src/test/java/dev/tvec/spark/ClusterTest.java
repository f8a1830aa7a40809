package dev.tvec.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.tvec.I64;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The executor is a process of its own, and results travel by Kryo. */
class ClusterTest {
  @Test
  @Timeout(180)
  void functionsAndResultsCrossBetweenProcesses() throws IOException {
    // The launcher insists on this folder, although the class path below has everything.
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    try (SparkSession spark =
        LocalSpark.builder()
            .master("local-cluster[1,2,1024]")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
            .getOrCreate()) {
      Dataset<Row> squares =
          Columns.of(spark.range(0, 1000, 1, 2), "id")
              .withColumn("square", batch -> batch.i64("id").mul(batch.i64("id")));
      long[] sumAndProcess =
          Columns.of(squares, "square")
              .reduce(
                  batch ->
                      batch
                          .i64("square")
                          .addReduce()
                          .flatten()
                          .concat(I64.of(ProcessHandle.current().pid())),
                  I64::add)
              .copyOut();
      assertEquals(332_833_500, sumAndProcess[0]);
      assertNotEquals(2 * ProcessHandle.current().pid(), sumAndProcess[1]);
    }
  }
}
