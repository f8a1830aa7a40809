package dev.tvec.engine.resolve;

import dev.tvec.engine.run.Resources;
import dev.tvec.engine.sort.Hashing;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Sorting;
import dev.tvec.frontend.derive.Uniques;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.mm.Storage;
import java.util.List;

/**
 * Performs an {@link AwaitsValues.Distinct}: it hashes if the distinct values are few, and sorts
 * what is left.
 */
final class Distincts {
  private Distincts() {}

  static List<Node> of(Values values, Node operand, boolean wantsKeys) {
    Resources resources = values.resources();
    Storage all = values.storageOf(operand);
    resources.requireMemory(wantsKeys ? (double) all.length() * Integer.BYTES : 0);
    resources.kernelsRun().increment();
    Hashing.Found found = Hashing.of(all, wantsKeys, resources.workers(), resources.pool());
    Node candidates = found == null ? operand : flat(found.values());
    Node order = Sorting.along(candidates, 0, wantsKeys);
    Node sorted = wantsKeys ? Algebra.lookUp(candidates, order) : order;
    values.evaluate(List.of(order, sorted));
    Node unique = Uniques.ofSorted(sorted);
    if (!wantsKeys) {
      return List.of(unique);
    }
    Node keys = Uniques.ranks(sorted, order);
    values.evaluate(List.of(keys));
    return List.of(unique, found == null ? keys : Algebra.lookUp(keys, flat(found.places())));
  }

  private static Node flat(Storage storage) {
    return Nodes.stored(storage, Dims.of(storage.length()), true);
  }
}
