/** The samples and the screen of {@code ubswitch top}. */
@NullMarked
package io.ubswitch.cli.top;

import org.jspecify.annotations.NullMarked;
