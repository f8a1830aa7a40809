package dev.tvec.llo;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Stage;
import dev.tvec.ir.Detail;
import dev.tvec.ir.Interrupts;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.llo.body.Region;
import dev.tvec.llo.nest.KnownKernels;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stage, with the buffers that it uses and the kernels that it has needed. Thread-safe. */
public final class Phase {
  /** One of the ways to cut the stage into pieces, which {@link Region#of} describes. */
  private record Variant(boolean fused, BitSet unreachable, Region region) {}

  private final Fusion fusion;
  private final Stage stage;
  private final List<Term> ports = new ArrayList<>();
  private final Set<Integer> readWhole = new LinkedHashSet<>();
  private final Set<Integer> seeds = new HashSet<>();
  private final List<Integer> written = new ArrayList<>();
  private final BitSet gathered = new BitSet();
  private final BitSet picked = new BitSet();
  private final Region region;
  private final List<Variant> variants = new ArrayList<>();
  private final KnownKernels kernels = new KnownKernels();

  Phase(Fusion fusion, Stage stage) {
    Interrupts.poll();
    this.fusion = fusion;
    this.stage = stage;
    Term keys = null;
    for (Term consumer : stage.consumers()) {
      Term own = survey(consumer);
      keys = own == null ? keys : own;
    }
    if (keys != null) {
      ports.add(keys);
    }
    for (Stage.Output output : stage.outputs()) {
      if (!written.contains(output.buffer())) {
        written.add(output.buffer());
      }
    }
    for (Term term : stage.fused()) {
      for (int i = 0; i < term.arity(); i++) {
        int source = term.isIndexing(i) ? fusion.sourceOf(term, i) : Fusion.NOT_STORED;
        if (source != Fusion.NOT_STORED) {
          readWhole.add(source);
          if (term.kind() == Kind.GATHER && i == 0) {
            gathered.set(source);
            picked.set(source, picked.get(source) || !term.has(Detail.Flag.RUNS));
          }
        }
      }
    }
    this.region = region(false, new BitSet());
  }

  /** Notes what a consumer reads and writes, and returns its keys if it has any. */
  private @Nullable Term survey(Term consumer) {
    boolean folds = consumer.kind() == Kind.REDUCE || consumer.kind() == Kind.SCAN;
    boolean permutes = consumer.kind() == Kind.PACK || consumer.kind() == Kind.SCATTER;
    boolean keyed = folds && consumer.collective().scope() instanceof Scope.Keys;
    int results = folds ? consumer.collective().combiner().width() : 1;
    int streamed = folds ? results : permutes ? 2 : 0;
    for (int i = 0; i < consumer.arity() - (keyed ? 1 : 0); i++) {
      Term operand = fusion.graph().operand(consumer, i);
      if (i < streamed) {
        ports.add(operand);
      } else if (!permutes && !(folds && operand.kind() == Kind.CONSTANT)) {
        readWhole.add(fusion.sourceOf(consumer, i));
        seeds.add(fusion.sourceOf(consumer, i));
      }
    }
    for (int i = 0; i < results; i++) {
      written.add(fusion.bufferOf(consumer) + i);
    }
    return keyed ? fusion.graph().operand(consumer, consumer.arity() - 1) : null;
  }

  public Stage stage() {
    return stage;
  }

  /** What its consumers take at each position: their values in order, and then any keys. */
  public List<Term> ports() {
    return ports;
  }

  /** The buffers that it reads other than through streams. */
  public Set<Integer> readWhole() {
    return readWhole;
  }

  /** Those of them that its consumers need from the start. */
  public Set<Integer> seeds() {
    return seeds;
  }

  /**
   * Those of them from which it gathers single elements, not runs. The caller must not change them.
   */
  public BitSet picked() {
    return picked;
  }

  /** The results of its consumers in order, and then its outputs. */
  public List<Integer> written() {
    return written;
  }

  public KnownKernels kernels() {
    return kernels;
  }

  /** Its work with the ports in memory. Every other region has the same streams. */
  public Region region() {
    return region;
  }

  /** As {@link Region#of} gives it. */
  public synchronized Region region(boolean fused, BitSet unreachable) {
    BitSet relevant = (BitSet) gathered.clone();
    relevant.and(unreachable);
    for (Variant variant : variants) {
      if (variant.fused() == fused && variant.unreachable().equals(relevant)) {
        return variant.region();
      }
    }
    Region made = Region.of(fusion, stage, ports, fused, relevant, variants.size());
    variants.add(new Variant(fused, relevant, made));
    return made;
  }
}
