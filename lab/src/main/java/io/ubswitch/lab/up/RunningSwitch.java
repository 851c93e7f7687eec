package io.ubswitch.lab.up;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.status.PortStatus;
import java.io.IOException;
import java.util.List;

/** A lab's switch, wherever it runs. Both methods fail if it has stopped. */
interface RunningSwitch {
    List<PortStatus> ports() throws IOException;

    /** Returns once the edits are in force. */
    void commit(List<Edit> edits) throws IOException;
}
