/** Runs tvec functions on Spark's partitions. Start at {@link dev.tvec.spark.Columns}. */
@NullMarked
package dev.tvec.spark;

import org.jspecify.annotations.NullMarked;
