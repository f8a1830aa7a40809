/** What the engine needs of an accelerator. It is no part of the SPI. */
@NullMarked
package dev.tvec.vip.device;

import org.jspecify.annotations.NullMarked;
