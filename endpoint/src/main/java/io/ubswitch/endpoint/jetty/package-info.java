/** Internal. Work requests and the queues that hold them (section 8.2). */
@NullMarked
package io.ubswitch.endpoint.jetty;

import org.jspecify.annotations.NullMarked;
