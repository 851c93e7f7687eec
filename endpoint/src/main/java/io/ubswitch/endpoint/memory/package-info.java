/** Internal. Registered memory and the permission check (section 9.4). */
@NullMarked
package io.ubswitch.endpoint.memory;

import org.jspecify.annotations.NullMarked;
