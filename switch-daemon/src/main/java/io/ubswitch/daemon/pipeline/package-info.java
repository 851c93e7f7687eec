/** Internal. Gives the forwarding core its sockets, its pinned threads and its clock. */
@NullMarked
package io.ubswitch.daemon.pipeline;

import org.jspecify.annotations.NullMarked;
