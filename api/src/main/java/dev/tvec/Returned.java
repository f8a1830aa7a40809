package dev.tvec;

import dev.tvec.engine.Evaluator;
import dev.tvec.ir.Node;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the vectors in what a task returns. A record may hold anything else beside them. */
final class Returned {
  private Returned() {}

  static <T extends @Nullable Object> T evaluated(T result, Evaluator evaluator) {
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
    if (!roots.isEmpty()) {
      evaluator.evaluate(roots);
    }
    return result;
  }

  private static void addComponents(Record record, List<@Nullable Object> pending) {
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Class<?> type = component.getType();
      if (TVec.class.isAssignableFrom(type) || type.isRecord() || type == Object.class) {
        Method accessor = component.getAccessor();
        accessor.trySetAccessible();
        try {
          pending.add(accessor.invoke(record));
        } catch (ReflectiveOperationException e) {
          throw new IllegalArgumentException(
              "cannot read " + accessor + "; open its package to the module dev.tvec", e);
        }
      }
    }
  }
}
