/**
 * Immutable vectors whose operators build a graph, which runs as fused parallel kernels when a
 * value is asked for. Start at {@link dev.tvec.TVec}.
 */
@NullMarked
package dev.tvec;

import org.jspecify.annotations.NullMarked;
