/** Internal. {@code ubperf compare}: the product beside its peers, in interleaved rounds. */
@NullMarked
package io.ubswitch.perf.compare;

import org.jspecify.annotations.NullMarked;
