package dev.tvec.llo.nest;

/** What a nest does with its body's values, and so how its loops go round the body. */
public interface Sink {
  /** Writes the loops, and returns the kernel's name. */
  String write(NestWriter nest);
}
