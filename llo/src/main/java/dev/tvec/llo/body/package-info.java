/** The element-wise work of a stage, cut into pieces that each fit one kernel. */
@NullMarked
package dev.tvec.llo.body;

import org.jspecify.annotations.NullMarked;
