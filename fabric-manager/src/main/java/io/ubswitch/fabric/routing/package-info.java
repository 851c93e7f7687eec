/** Computes the routes of a whole fabric, and checks them. Internal. */
@NullMarked
package io.ubswitch.fabric.routing;

import org.jspecify.annotations.NullMarked;
