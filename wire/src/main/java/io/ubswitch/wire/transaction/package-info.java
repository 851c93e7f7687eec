/** Internal. Headers of the transaction layer (specification chapter 7). */
@NullMarked
package io.ubswitch.wire.transaction;

import org.jspecify.annotations.NullMarked;
