/** Internal. Virtual time: a clock that jumps from one alarm to the next, in one thread. */
@NullMarked
package io.ubswitch.lab.sim;

import org.jspecify.annotations.NullMarked;
