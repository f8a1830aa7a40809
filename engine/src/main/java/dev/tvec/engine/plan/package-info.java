/** Takes a settled graph to its plan and runs it, and chooses the values to keep on the way. */
@NullMarked
package dev.tvec.engine.plan;

import org.jspecify.annotations.NullMarked;
