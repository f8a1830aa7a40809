package dev.tvec.engine.run;

import dev.tvec.codecache.KernelCache;
import dev.tvec.codecache.TieredKernel;
import dev.tvec.ir.Combiner;
import dev.tvec.ir.Distribution;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Term;
import dev.tvec.llo.Phase;
import dev.tvec.llo.Piece;
import dev.tvec.llo.Routine;
import dev.tvec.llo.fold.Fold;
import dev.tvec.llo.fold.Packing;
import dev.tvec.llo.fold.Staging;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.random.RandomKernels;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of one phase, each written when a run first needs it. Racing threads write equal
 * ones.
 */
final class Kernels {
  /** A variant of a piece, with its arguments as indices into a {@link Tile}'s tables. */
  record Compiled(
      Piece.Variant variant,
      TieredKernel kernel,
      int[] buffers,
      int[] scalars,
      int age,
      @Nullable Compiled next) {}

  /** One of a list. There are only so many types, ways and steps. */
  private record Copying(
      ElementType type, int ways, int step, TieredKernel kernel, @Nullable Copying next) {}

  private static final int MOST_VARIANTS = 32;
  private static final int DRAWS = 0;
  private static final int COMPRESSES = DRAWS + Distribution.values().length;
  private static final int KEYS_IN_RANGE = COMPRESSES + ElementType.values().length;
  private static final int COUNTS = KEYS_IN_RANGE + 1;
  private static final int FOLDS = COUNTS + ElementType.values().length;

  private final KernelCache cache;
  private final Phase phase;
  private final @Nullable Compiled[] pieces;
  private @Nullable Copying copies;
  private volatile @Nullable AtomicReferenceArray<@Nullable TieredKernel> others;

  Kernels(KernelCache cache, Phase phase) {
    this.cache = cache;
    this.phase = phase;
    this.pieces = new Compiled[phase.region().pieces()];
  }

  Compiled piece(Piece piece, long splat, long copied, boolean interior, Taps taps) {
    Compiled newest = pieces[piece.number()];
    for (Compiled each = newest; each != null; each = each.next()) {
      Piece.Variant known = each.variant();
      if (known.splat() == splat
          && known.copied() == copied
          && known.interior() == interior
          && taps.equal(known.neighbours())) {
        return each;
      }
    }
    return compile(piece, new Piece.Variant(splat, copied, interior, taps.neighbours), newest);
  }

  private Compiled compile(Piece piece, Piece.Variant variant, @Nullable Compiled newest) {
    Routine routine = piece.emit(variant);
    int[] buffers = new int[routine.buffers().size()];
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = routine.buffers().get(i);
    }
    int[] scalars = new int[routine.scalars().size()];
    for (int i = 0; i < scalars.length; i++) {
      scalars[i] = Tile.indexOf(routine.scalars().get(i), phase.region());
    }
    Compiled older = newest == null || newest.age() == MOST_VARIANTS ? null : newest;
    Compiled compiled =
        new Compiled(
            variant,
            cache.get(routine.kernel()),
            buffers,
            scalars,
            older == null ? 1 : older.age() + 1,
            older);
    pieces[piece.number()] = compiled;
    return compiled;
  }

  TieredKernel draw(Distribution distribution) {
    int index = DRAWS + distribution.ordinal();
    TieredKernel kernel = table().get(index);
    return kernel != null ? kernel : keep(index, RandomKernels.of(distribution));
  }

  TieredKernel compress(ElementType type) {
    int index = COMPRESSES + type.ordinal();
    TieredKernel kernel = table().get(index);
    return kernel != null ? kernel : keep(index, Packing.compress(type));
  }

  TieredKernel copy(ElementType type, int ways, int step) {
    for (Copying each = copies; each != null; each = each.next()) {
      if (each.type() == type && each.ways() == ways && each.step() == step) {
        return each.kernel();
      }
    }
    TieredKernel kernel = cache.get(Staging.copy(type, ways, step));
    copies = new Copying(type, ways, step, kernel, copies);
    return kernel;
  }

  TieredKernel count(ElementType type) {
    int index = COUNTS + type.ordinal();
    TieredKernel kernel = table().get(index);
    return kernel != null ? kernel : keep(index, Staging.count(type));
  }

  TieredKernel keysInRange() {
    TieredKernel kernel = table().get(KEYS_IN_RANGE);
    return kernel != null ? kernel : keep(KEYS_IN_RANGE, Packing.keysInRange());
  }

  TieredKernel fold(int consumer, Fold fold) {
    List<Term> consumers = phase.stage().consumers();
    int index = FOLDS + fold.ordinal() * consumers.size() + consumer;
    TieredKernel kernel = table().get(index);
    if (kernel != null) {
      return kernel;
    }
    Operation.Collective collective = consumers.get(consumer).collective();
    boolean exclusive = collective instanceof Operation.Scan scan && scan.exclusive();
    Combiner combiner =
        fold.isProduced() && consumers.size() > 1
            ? Combiner.product(
                consumers.stream().map(each -> each.collective().combiner()).toList())
            : collective.combiner();
    return keep(index, fold.kernel(combiner, exclusive, phase.producer()));
  }

  private TieredKernel keep(int index, Kernel kernel) {
    TieredKernel tiered = cache.get(kernel);
    table().set(index, tiered);
    return tiered;
  }

  private AtomicReferenceArray<@Nullable TieredKernel> table() {
    AtomicReferenceArray<@Nullable TieredKernel> table = others;
    if (table == null) {
      int folds = Fold.values().length * phase.stage().consumers().size();
      table = new AtomicReferenceArray<>(FOLDS + folds);
      others = table;
    }
    return table;
  }
}
