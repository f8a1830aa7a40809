/** Turns a plan, for given lengths, into its list of calls. */
@NullMarked
package dev.tvec.llo.schedule;

import org.jspecify.annotations.NullMarked;
