/** Moves a link's datagrams over Aeron channels. Internal. */
@NullMarked
package io.ubswitch.aeron;

import org.jspecify.annotations.NullMarked;
