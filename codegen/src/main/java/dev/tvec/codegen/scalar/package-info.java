/** The backend that prints Java source and compiles it with Javassist. */
@NullMarked
package dev.tvec.codegen.scalar;

import org.jspecify.annotations.NullMarked;
