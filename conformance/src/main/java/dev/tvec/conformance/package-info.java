/**
 * Checks that a backend gives the interpreter's bits. Start at {@link
 * dev.tvec.conformance.Conformance}.
 */
@NullMarked
package dev.tvec.conformance;

import org.jspecify.annotations.NullMarked;
