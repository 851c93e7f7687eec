/** One hop of the fabric, without I/O: bytes and the time go in, datagrams come out. Internal. */
@NullMarked
package io.ubswitch.link;

import org.jspecify.annotations.NullMarked;
