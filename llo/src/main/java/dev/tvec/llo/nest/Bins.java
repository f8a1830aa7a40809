package dev.tvec.llo.nest;

import dev.tvec.llo.body.Wiring;
import dev.tvec.spi.Value;
import java.util.List;
import java.util.function.Consumer;

/** A total for each key, in arrays that the keys index. A key beyond the arrays is skipped. */
public final class Bins implements Wiring {
  final Folder folder;
  private final int first;
  private final int check;

  /**
   * Declares what it needs of the call.
   *
   * @param first its first operand
   * @param check the slot of the check of the keys, if the arrays have just one element for each
   *     key; otherwise -1
   */
  public Bins(CallSignature signature, Fold fold, int first, int check) {
    this.folder = new Folder(fold, signature);
    this.first = first;
    this.check = check;
    signature.note(check);
  }

  /** The test that C2 makes of the index anyway. */
  @Override
  public Value fails(NestWriter nest, int slot, Value key, Value bad) {
    if (slot != check) {
      return bad;
    }
    nest.builder().expectDeadCode();
    return nest.isOutside(key, count(nest));
  }

  private Value count(NestWriter nest) {
    Value count = nest.builder().length(nest.buffer(first));
    for (int i = 1; check < 0 && i < folder.width; i++) {
      count = nest.min(count, nest.builder().length(nest.buffer(first + i)));
    }
    return count;
  }

  /** Writes what {@code use} does with the totals of a key. */
  void at(NestWriter nest, Value key, Consumer<Span> use) {
    nest.builder()
        .whenWithin(
            key, count(nest), () -> use.accept(Span.indexed(nest, first, folder.width, key)));
  }

  /** Adds values to the totals of their key, which comes last. */
  void add(NestWriter nest, List<Value> element) {
    at(nest, element.getLast(), bin -> bin.store(folder.combine(bin.load(), element)));
  }
}
