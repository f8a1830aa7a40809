/** Runnable programs, each of which checks tvec's answer against plain Java's. */
@NullMarked
package dev.tvec.examples;

import org.jspecify.annotations.NullMarked;
