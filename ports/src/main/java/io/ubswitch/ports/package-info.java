/** Drivers that move datagrams, calling Linux through the foreign-function API. Internal. */
@NullMarked
package io.ubswitch.ports;

import org.jspecify.annotations.NullMarked;
