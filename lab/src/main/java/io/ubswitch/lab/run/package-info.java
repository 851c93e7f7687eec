/** Internal. What every runner of a lab shares: the driver of its tasks, and the result. */
@NullMarked
package io.ubswitch.lab.run;

import org.jspecify.annotations.NullMarked;
