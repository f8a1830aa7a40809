/** The memory manager: element types, storage on and off the heap, and the buffer pool. */
@NullMarked
package dev.tvec.mm;

import org.jspecify.annotations.NullMarked;
