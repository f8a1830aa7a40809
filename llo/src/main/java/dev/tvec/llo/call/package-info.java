/** What the engine runs: tasks, and the calls that make up one block of each. */
@NullMarked
package dev.tvec.llo.call;

import org.jspecify.annotations.NullMarked;
