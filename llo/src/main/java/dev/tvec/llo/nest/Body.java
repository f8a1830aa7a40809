package dev.tvec.llo.nest;

import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.List;

/** What a nest computes at each position. */
public interface Body {
  /** Its operators, for people; empty if it has none. */
  String label();

  /** Writes what comes before all loops. */
  default void prepare(NestWriter nest) {}

  /**
   * Writes the current position of each row that shares the loop, and returns what each hands on.
   */
  List<List<Value>> write(NestWriter nest);

  /** Hands on {@code count} of the nest's operands as they are. */
  record Loads(int first, int count) implements Body {
    @Override
    public String label() {
      return "";
    }

    @Override
    public List<List<Value>> write(NestWriter nest) {
      List<List<Value>> rows = new ArrayList<>();
      for (int copy = 0; copy < nest.copies(); copy++) {
        List<Value> values = new ArrayList<>();
        for (int operand = 0; operand < count; operand++) {
          values.add(nest.load(first + operand, copy));
        }
        rows.add(values);
      }
      return rows;
    }
  }
}
