/** The deferred graph that API calls build, and the outline of it that the compiler works on. */
@NullMarked
package dev.tvec.ir;

import org.jspecify.annotations.NullMarked;
