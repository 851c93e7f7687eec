/** Internal. The {@code ubperf} command. */
@NullMarked
package io.ubswitch.perf;

import org.jspecify.annotations.NullMarked;
