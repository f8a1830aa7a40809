package dev.tvec.llo.body;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Path;
import dev.tvec.hlo.Stage.Output;
import dev.tvec.ir.Term;
import dev.tvec.mm.ElementType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Values whose address follows from a stage's position by index arithmetic. */
public final class Stream extends Place {
  /** What the address means. */
  public enum Role {
    /** An element of the buffer, to read. */
    INPUT,
    /** The address is the value. */
    INDEX,
    /** A distribution or a shift by segment of the buffer; without one, the segment's number. */
    SEGMENTED,
    /** The address is 0, and the value true, where the path's last shift stays in its operand. */
    INSIDE,
    /** There is no value: a check or a draw wants the address itself. */
    POSITION,
    /** An element of the buffer, to write. */
    OUTPUT,
    /** An operand of the stage's consumers; the buffer is its number among them. */
    PORT
  }

  private final Role role;
  private final Path path;
  private final int buffer;

  private @Nullable Term term;
  private @Nullable Output output;

  Stream(Role role, ElementType type, Path path, int buffer) {
    super(type);
    this.role = role;
    this.path = path;
    this.buffer = buffer;
  }

  /** A stream in the role {@link Role#SEGMENTED}. */
  static Stream following(Term term, Path path, int buffer) {
    Stream stream = new Stream(Role.SEGMENTED, term.type(), path, buffer);
    stream.term = term;
    return stream;
  }

  /** A stream in the role {@link Role#OUTPUT}. */
  static Stream writing(Output output, Path path) {
    Stream stream = new Stream(Role.OUTPUT, output.value().type(), path, output.buffer());
    stream.output = output;
    return stream;
  }

  /** The operator of one that follows segments. */
  public Term term() {
    return requireNonNull(term);
  }

  public Role role() {
    return role;
  }

  public Path path() {
    return path;
  }

  public int buffer() {
    return buffer;
  }

  /** What it stores, in the role {@link Role#OUTPUT}. */
  public @Nullable Output output() {
    return output;
  }

  @Override
  public String toString() {
    return "s" + index;
  }

  public String describe() {
    StringBuilder text = new StringBuilder(this + ": " + type() + " ");
    text.append(role.name().toLowerCase(Locale.ROOT)).append(buffer < 0 ? "" : " " + buffer);
    for (Path step = path; step.parent() != null; step = step.parent()) {
      text.append(", ").append(step.view() == null ? "broadcast" : step.view().label());
    }
    return text.toString();
  }
}
