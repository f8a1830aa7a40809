package dev.tvec.hlo;

import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One fused pass over the positions of a shape. It computes its outputs and the operands of its
 * consumers from stored buffers, with every element-wise term between them inlined.
 */
public final class Stage {
  /**
   * A value to store.
   *
   * @param part which operand it is of {@code whole}, a concatenation or an update; or {@link
   *     #WHOLE}
   * @param within where {@code whole} lies, if it is itself part of the concatenation in the buffer
   */
  public record Output(Term value, int buffer, Term whole, int part, @Nullable Output within) {
    Output(Term value, int buffer, Term whole, int part) {
      this(value, buffer, whole, part, null);
    }

    Output(Term value, int buffer) {
      this(value, buffer, value, WHOLE);
    }

    public static final int WHOLE = -1;
  }

  private final int level;
  private final Path identity;
  private final boolean shared;
  private final List<Output> outputs = new ArrayList<>();
  private final List<Term> consumers = new ArrayList<>();
  private final List<Term> fused = new ArrayList<>();
  private @Nullable Path single;
  private boolean overwrites;

  Stage(int level, Term domain, boolean shared) {
    this.level = level;
    this.identity = new Path(this, domain, false);
    this.shared = shared;
  }

  /** A stage reads only what stages of higher levels wrote. */
  public int level() {
    return level;
  }

  /** Whether unrelated work of the same shape may join it. */
  boolean isShared() {
    return shared;
  }

  /** Whether it changes a buffer that earlier stages may read, so that none may move past it. */
  public boolean overwrites() {
    return overwrites;
  }

  void overwrite() {
    overwrites = true;
  }

  /** A term with the shape that it runs over. */
  public Term domain() {
    return identity.target();
  }

  public Path identity() {
    return identity;
  }

  Path single(Term term) {
    if (identity.isUniform()) {
      return identity;
    }
    if (single == null) {
      single = new Path(this, term, true);
    }
    return single;
  }

  public List<Output> outputs() {
    return outputs;
  }

  /** Collectives of one kind and scope, or one pack, scatter, sort or matrix product, or none. */
  public List<Term> consumers() {
    return consumers;
  }

  /** The kind of its consumers; {@link Kind#APPLY} if it is element-wise alone. */
  public Kind kind() {
    return consumers.isEmpty() ? Kind.APPLY : consumers.getFirst().kind();
  }

  /** The terms that it computes on the way, last first. */
  public List<Term> fused() {
    return fused;
  }
}
