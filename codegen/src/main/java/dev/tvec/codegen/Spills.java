package dev.tvec.codegen;

import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.LaneType;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * Each thread's arrays, one of each lane type, through which generated code moves lanes that no
 * instruction can. Nothing in them outlives a call.
 */
public final class Spills {
  /** Room for two of the widest vectors comes first; the totals of reductions start here. */
  private static final int TOTALS = 128;

  private static final ThreadLocal<Object[]> ARRAYS = ThreadLocal.withInitial(Spills::allocate);

  private Spills() {}

  /** This thread's array for the lane type with that ordinal. */
  public static Object of(int type) {
    return ARRAYS.get()[type];
  }

  /** Where the totals of the {@code number}th reduction of a body lie. */
  public static int totalsOf(int number) {
    return TOTALS + number * Reduce.WIDTH;
  }

  private static Object[] allocate() {
    LaneType[] types = LaneType.values();
    Object[] arrays = new Object[types.length];
    Arrays.setAll(arrays, i -> Array.newInstance(types[i].primitive(), totalsOf(Reduce.MOST)));
    return arrays;
  }
}
