/** Sorting, which moves elements by their values and so runs outside the kernels. */
@NullMarked
package dev.tvec.engine.sort;

import org.jspecify.annotations.NullMarked;
