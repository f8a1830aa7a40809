/** The backends that emit calls of the Vector API as bytecode. */
@NullMarked
package dev.tvec.codegen.vector;

import org.jspecify.annotations.NullMarked;
