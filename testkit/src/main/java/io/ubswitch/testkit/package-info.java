/** A fabric for unit tests. Start with {@link io.ubswitch.testkit.TestFabric}. */
@NullMarked
package io.ubswitch.testkit;

import org.jspecify.annotations.NullMarked;
