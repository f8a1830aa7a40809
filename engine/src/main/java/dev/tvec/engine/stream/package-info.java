/**
 * Vectors that are read from a channel. Before the resolver sees a graph that is built on one,
 * {@link dev.tvec.engine.stream.Streams} runs that part of it piece by piece and leaves the results
 * in its place.
 */
@NullMarked
package dev.tvec.engine.stream;

import org.jspecify.annotations.NullMarked;
