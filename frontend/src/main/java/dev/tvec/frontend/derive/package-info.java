/**
 * The API's operators as graphs of the IR's primitives, so that they fuse like any others.
 *
 * <p>A builder that needs a length which is not known yet checks what it can, and defers a second
 * call of itself. The call site of a fault is captured before that, while the user is on the stack.
 */
@NullMarked
package dev.tvec.frontend.derive;

import org.jspecify.annotations.NullMarked;
