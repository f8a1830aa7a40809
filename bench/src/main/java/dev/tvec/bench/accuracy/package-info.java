/** Measures the errors of the math functions, through the public API. */
@NullMarked
package dev.tvec.bench.accuracy;

import org.jspecify.annotations.NullMarked;
