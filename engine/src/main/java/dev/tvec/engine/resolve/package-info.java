/** Settles a graph: replaces what is pending, and evaluates whatever that takes. */
@NullMarked
package dev.tvec.engine.resolve;

import org.jspecify.annotations.NullMarked;
