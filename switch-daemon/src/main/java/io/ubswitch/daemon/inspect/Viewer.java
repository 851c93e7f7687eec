package io.ubswitch.daemon.inspect;

import io.ubswitch.forwarding.observe.Sighting;
import java.util.Map;

/** Turns what a watch sees into the pages that its client reads. */
interface Viewer {
    /** The sighting's bytes are valid only during the call. */
    void add(Sighting sighting);

    /** Whether the page can take another sighting. */
    boolean hasRoom();

    /** The frames that it has dealt with in full. */
    long frames();

    /** What has come since the last page. After the last, nothing more is added. */
    Map<String, Object> takePage(boolean isLast);
}
