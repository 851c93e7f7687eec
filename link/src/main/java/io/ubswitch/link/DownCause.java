package io.ubswitch.link;

/** Why a link's session ended. */
public enum DownCause {
    PEER_SILENT("the peer stopped answering"),
    PEER_UNREACHABLE("nothing listens at the peer's address"),
    PEER_CLOSED("the peer closed the link"),
    PEER_RESTARTED("the peer began a new session"),
    PATH_NARROWED("large datagrams no longer cross the path"),
    PROTOCOL_ERROR("the peer broke the link protocol"),
    DEVICE_DOWN("its device is down"),
    DEVICE_DELETED("its device was deleted; disable and enable the port to make it again"),
    CLOSED("the link was closed");

    private final String description;

    DownCause(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
