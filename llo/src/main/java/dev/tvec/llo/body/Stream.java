package dev.tvec.llo.body;

import dev.tvec.hlo.Path;
import dev.tvec.hlo.Stage.Output;
import dev.tvec.mm.ElementType;
import java.util.Locale;

/** Values whose address follows from a stage's position by index arithmetic. */
public final class Stream extends Place {
  /** What the address means. */
  public enum Role {
    /** An element of the buffer, to read. */
    INPUT,
    /** The address is the value. */
    INDEX,
    /** The value is the segment that the address lies in; the buffer has the offsets. */
    SEGMENT_IDS,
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
  private final int part;

  Stream(Role role, ElementType type, Path path, int buffer, int part) {
    super(type);
    this.role = role;
    this.path = path;
    this.buffer = buffer;
    this.part = part;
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

  /** As in {@link Output#part}. */
  public int part() {
    return part;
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
