package dev.tvec.examples;

import dev.tvec.Bool;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I8;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;

/**
 * Reads one Arrow column and writes another, both in Arrow's own memory. Arrow needs {@code
 * --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
final class ArrowColumns {
  private ArrowColumns() {}

  /** A view, not a copy: use it only while the column is open. */
  private static MemorySegment view(ArrowBuf buffer, int bytes) {
    return MemorySegment.ofBuffer(buffer.nioBuffer(0, bytes));
  }

  private static MemorySegment values(Float8Vector column) {
    return view(column.getDataBuffer(), column.getValueCount() * Double.BYTES);
  }

  /** Arrow keeps a bit for each row, which is clear for a null. */
  private static Bool present(Float8Vector column) {
    I8 bitmap = I8.wrap(view(column.getValidityBuffer(), Math.ceilDiv(column.getValueCount(), 8)));
    return bitmap
        .expand(1)
        .shr(I32.index(8).toI8())
        .and(1)
        .flatten()
        .slice(0, column.getValueCount())
        .ne(0);
  }

  /** Copies a column, with the mean of its other rows in the place of each null. */
  private static Float8Vector fillNulls(Float8Vector column, Float8Vector into) {
    F64 values = F64.wrap(values(column));
    Bool present = present(column);
    F64 mean = present.select(values, values.scalar(0)).addReduce().div(present.count().toF64());
    present.select(values, mean).copyOut(values(into));
    into.getValidityBuffer().setOne(0L, Math.ceilDiv((long) into.getValueCount(), 8));
    return into;
  }

  static void run(Arguments arguments) {
    int rows = arguments.count(0, 4_000_000, 1, 200_000_000);
    try (BufferAllocator allocator = new RootAllocator();
        Float8Vector readings = column("readings", rows, allocator);
        Float8Vector filled = column("filled", rows, allocator);
        Float8Vector expected = column("expected", rows, allocator)) {
      SplittableRandom random = new SplittableRandom(1);
      for (int row = 0; row < rows; row++) {
        if (random.nextInt(10) > 0) {
          readings.set(row, random.nextGaussian(20, 5));
        }
      }

      System.out.printf("Filling %,d nulls in %,d rows%n", readings.getNullCount(), rows);
      Timed.tvec(() -> fillNulls(readings, filled));
      Timed.plain(() -> plainFillNulls(readings, expected));
      CrossCheck.close("the number of nulls", filled.getNullCount(), 0, 0);
      CrossCheck.close("filled", toArray(filled), toArray(expected), 1e-9);
    }
  }

  private static Float8Vector column(String name, int rows, BufferAllocator allocator) {
    Float8Vector column = new Float8Vector(name, allocator);
    column.allocateNew(rows);
    column.setValueCount(rows);
    return column;
  }

  private static double[] toArray(Float8Vector column) {
    double[] array = new double[column.getValueCount()];
    Arrays.setAll(array, column::get);
    return array;
  }

  private static Float8Vector plainFillNulls(Float8Vector column, Float8Vector into) {
    double sum = 0;
    for (int row = 0; row < column.getValueCount(); row++) {
      sum += column.isNull(row) ? 0 : column.get(row);
    }
    double mean = sum / (column.getValueCount() - column.getNullCount());
    for (int row = 0; row < column.getValueCount(); row++) {
      into.set(row, column.isNull(row) ? mean : column.get(row));
    }
    return into;
  }
}
