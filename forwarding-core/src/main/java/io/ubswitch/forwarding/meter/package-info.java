/** Reasons for drops, and measurements of lanes, of time in the switch, and of threads' load. */
@NullMarked
package io.ubswitch.forwarding.meter;

import org.jspecify.annotations.NullMarked;
