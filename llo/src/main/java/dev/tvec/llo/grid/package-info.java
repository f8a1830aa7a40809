/** Lowers a stage to grid kernels, which a device runs once for each of many work items. */
@NullMarked
package dev.tvec.llo.grid;

import org.jspecify.annotations.NullMarked;
