/**
 * Internal. Frames and headers as values and as text, for tools. This code allocates freely and has
 * no place on a data path.
 */
@NullMarked
package io.ubswitch.wire.decode;

import org.jspecify.annotations.NullMarked;
