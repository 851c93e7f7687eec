package io.ubswitch.status;

/** What the side that notices a fault does about it. Later versions may add values. */
public enum Behaviour {
    /** For success. */
    NONE("Nothing happens."),
    /** For a command. */
    FAIL_COMMAND("The command fails, and says why."),
    /** For one request. */
    FAIL_REQUEST("The request fails, and the Jetty follows its exception mode."),
    /** For a whole Jetty. */
    STOP_JETTY("An event is raised, and the Jetty enters the Error state."),
    /** For all work with one peer. */
    FAIL_CHANNEL("All work outstanding to the peer fails; the next request sets up a new channel."),
    /** For a peer's request that cannot succeed. */
    REFUSE("The request is refused and an event is raised; a receive that it took fails."),
    /** For a frame that nobody is told about. */
    DROP("It is dropped and counted."),
    /** For a peer's request that can succeed later. */
    RETRY("The request is counted, and its sender is told to send it again after a wait."),
    /** For a whole link. */
    RESTART_LINK("An event is raised and the link starts anew. RTP repairs what was lost.");

    private final String description;

    Behaviour(String description) {
        this.description = description;
    }

    /** What happens, in a sentence. */
    public String description() {
        return description;
    }
}
