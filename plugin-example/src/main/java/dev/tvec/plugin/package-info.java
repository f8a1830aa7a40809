/** The backend {@code vector1024}, written with the JDK's class-file API. */
@NullMarked
package dev.tvec.plugin;

import org.jspecify.annotations.NullMarked;
