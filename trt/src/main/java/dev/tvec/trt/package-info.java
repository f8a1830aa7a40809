/** The threading runtime: bulk spawn over blocks, futures, and cancellation. */
@NullMarked
package dev.tvec.trt;

import org.jspecify.annotations.NullMarked;
