/** Internal. How other threads see frames, drops and link events without slowing forwarding. */
@NullMarked
package io.ubswitch.forwarding.observe;

import org.jspecify.annotations.NullMarked;
