/** Internal. {@code ubswitch top}: its samples and its screen. */
@NullMarked
package io.ubswitch.cli.top;

import org.jspecify.annotations.NullMarked;
