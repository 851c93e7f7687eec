/** Draws a topology. Internal. */
@NullMarked
package io.ubswitch.fabric.picture;

import org.jspecify.annotations.NullMarked;
