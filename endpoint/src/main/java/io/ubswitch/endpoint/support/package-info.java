/** Internal. Containers that do not allocate once warm, and the endpoint's counts. */
@NullMarked
package io.ubswitch.endpoint.support;

import org.jspecify.annotations.NullMarked;
