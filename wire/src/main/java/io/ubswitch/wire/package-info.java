/** The frame parser, and frames as values and text for tools. Internal. */
@NullMarked
package io.ubswitch.wire;

import org.jspecify.annotations.NullMarked;
