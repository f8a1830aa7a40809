package dev.tvec;

/**
 * A function's result and a derivative of it. Both are lazy, and share their work if they are
 * evaluated together.
 *
 * @param <R> the class of the result
 * @param <D> the class of the derivative
 */
public record Derivative<R, D>(R value, D derivative) {}
