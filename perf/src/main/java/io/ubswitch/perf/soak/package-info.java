/** Internal. Runs a fabric under load and faults for a long time, and judges what it did. */
@NullMarked
package io.ubswitch.perf.soak;

import org.jspecify.annotations.NullMarked;
