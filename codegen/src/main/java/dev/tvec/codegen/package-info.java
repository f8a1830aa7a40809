/** What the compiled backends share: walking VIP, loading classes and listing them. */
@NullMarked
package dev.tvec.codegen;

import org.jspecify.annotations.NullMarked;
