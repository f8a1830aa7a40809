package dev.tvec.spark;

import org.apache.spark.sql.SparkSession;

/** Real Spark in this JVM, reachable only through loopback. */
final class LocalSpark {
  private LocalSpark() {}

  static SparkSession start(int cores, int coresPerTask) {
    return builder()
        .master("local[" + cores + "]")
        .config("spark.task.cpus", coresPerTask)
        .getOrCreate();
  }

  static SparkSession.Builder builder() {
    return SparkSession.builder()
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 3);
  }
}
