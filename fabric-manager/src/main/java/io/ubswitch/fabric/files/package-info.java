/** A fabric as the config files of its switches describe it. Internal. */
@NullMarked
package io.ubswitch.fabric.files;

import org.jspecify.annotations.NullMarked;
