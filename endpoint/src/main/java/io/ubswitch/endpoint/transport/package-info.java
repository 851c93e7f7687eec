/** Internal. RTP channels, their set-up, and UTP (chapter 6). */
@NullMarked
package io.ubswitch.endpoint.transport;

import org.jspecify.annotations.NullMarked;
