/** Internal. The journal, which makes commits survive a restart. */
@NullMarked
package io.ubswitch.daemon.journal;

import org.jspecify.annotations.NullMarked;
