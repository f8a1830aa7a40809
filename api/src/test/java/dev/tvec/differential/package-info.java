/** Generated programs, compared with a naive evaluator in plain Java. {@link Fuzz} runs them. */
@NullMarked
package dev.tvec.differential;

import org.jspecify.annotations.NullMarked;
