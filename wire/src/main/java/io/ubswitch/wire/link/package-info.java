/**
 * Headers, control blocks and length codes of the data link layer (specification chapter 4).
 * Internal.
 */
@NullMarked
package io.ubswitch.wire.link;

import org.jspecify.annotations.NullMarked;
