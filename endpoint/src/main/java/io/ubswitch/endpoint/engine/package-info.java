/** Internal. A whole endpoint that does no I/O: it runs on a link and a clock. */
@NullMarked
package io.ubswitch.endpoint.engine;

import org.jspecify.annotations.NullMarked;
