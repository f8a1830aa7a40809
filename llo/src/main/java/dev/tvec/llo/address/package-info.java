/** Where each position of a stage finds its elements, once the lengths are known. */
@NullMarked
package dev.tvec.llo.address;

import org.jspecify.annotations.NullMarked;
