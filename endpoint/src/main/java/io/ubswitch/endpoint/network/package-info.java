/** Internal. The endpoint's ports and addresses: all that lies below the transport header. */
@NullMarked
package io.ubswitch.endpoint.network;

import org.jspecify.annotations.NullMarked;
