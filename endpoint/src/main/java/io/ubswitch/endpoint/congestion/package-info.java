/** Public API: congestion control, built in or your own. */
@NullMarked
package io.ubswitch.endpoint.congestion;

import org.jspecify.annotations.NullMarked;
