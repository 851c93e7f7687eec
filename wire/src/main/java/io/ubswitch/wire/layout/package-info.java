/** Internal. Where a field lies in its header, stated once for accessors and printers alike. */
@NullMarked
package io.ubswitch.wire.layout;

import org.jspecify.annotations.NullMarked;
