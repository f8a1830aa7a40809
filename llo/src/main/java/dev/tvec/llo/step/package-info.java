/** Kernels whose loop runs the rounds of a graph of single values, with its state in registers. */
@NullMarked
package dev.tvec.llo.step;

import org.jspecify.annotations.NullMarked;
