/** Internal. Measures Write, Read and Send between two endpoints. */
@NullMarked
package io.ubswitch.perf.transfer;

import org.jspecify.annotations.NullMarked;
