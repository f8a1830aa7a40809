package dev.tvec;

import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the vectors in what a task returns. A record may hold anything else beside them. */
final class Returned {
  private Returned() {}

  static <T extends @Nullable Object> T evaluated(T result) {
    List<Node> roots = new ArrayList<>();
    List<@Nullable Object> pending = new ArrayList<>();
    pending.add(result);
    while (!pending.isEmpty()) {
      Object value = pending.removeLast();
      if (value instanceof TVec<?> vector) {
        roots.addAll(vector.nodes());
      } else if (value instanceof Record record) {
        addComponents(record, pending);
      }
    }
    Transfers.evaluate(roots);
    return result;
  }

  private static void addComponents(Record record, List<@Nullable Object> pending) {
    Records records = Records.of(record.getClass());
    for (int i = 0; i < records.size(); i++) {
      Class<?> type = records.accessor(i).getReturnType();
      if (TVec.class.isAssignableFrom(type) || type.isRecord() || type == Object.class) {
        pending.add(records.read(record, i));
      }
    }
  }
}
