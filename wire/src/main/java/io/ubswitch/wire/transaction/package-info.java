/** Headers of the transaction layer (specification chapter 7). Internal. */
@NullMarked
package io.ubswitch.wire.transaction;

import org.jspecify.annotations.NullMarked;
