/**
 * Derivatives, as transformations of graphs. A <i>tangent</i> is the change of a value, and a
 * <i>weight</i> is what a change of it is worth to the result. Each has its value's type and shape,
 * and null stands for zeros. A value is <i>active</i> if it is real and changes with the arguments.
 */
@NullMarked
package dev.tvec.frontend.slope;

import org.jspecify.annotations.NullMarked;
