/** Internal. Write, Read and Send, at the initiator and at the target (chapter 7). */
@NullMarked
package io.ubswitch.endpoint.transaction;

import org.jspecify.annotations.NullMarked;
