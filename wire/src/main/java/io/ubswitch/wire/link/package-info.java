/**
 * Internal. Headers, control blocks and length codes of the data link layer (specification chapter
 * 4).
 */
@NullMarked
package io.ubswitch.wire.link;

import org.jspecify.annotations.NullMarked;
