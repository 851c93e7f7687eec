package io.ubswitch.config.edit;

import io.ubswitch.config.Fault;
import io.ubswitch.status.Syndrome;
import java.util.List;
import java.util.stream.Collectors;

/** Some edits cannot be made, so none is. The message has one line for each fault. */
public final class EditException extends Exception {
    private static final long serialVersionUID = 1;

    private final Syndrome syndrome;
    private final transient List<Fault> faults;

    EditException(Syndrome syndrome, List<Fault> faults) {
        super(faults.stream().map(Fault::message).collect(Collectors.joining("\n")));
        this.syndrome = syndrome;
        this.faults = List.copyOf(faults);
    }

    /** That of the first fault. */
    public Syndrome syndrome() {
        return syndrome;
    }

    /**
     * Each one's line is its edit's place in the list, counted from 1; 0 for the list as a whole.
     */
    public List<Fault> faults() {
        return faults;
    }
}
