package io.ubswitch.config;

/**
 * One port, with defaults filled in.
 *
 * @param link means nothing for a type that has no link
 */
public record PortConfig(
        String name,
        PortType type,
        Medium medium,
        LinkConfig link,
        PolicyConfig policy,
        QueueConfig queues,
        FaultConfig faults,
        AdminState admin) {

    /** A port with every optional setting at its default. */
    public static PortConfig of(String name, PortType type, Medium medium) {
        return new PortConfig(
                name,
                type,
                medium,
                LinkConfig.DEFAULT,
                PolicyConfig.defaultFor(type),
                QueueConfig.DEFAULT,
                FaultConfig.NONE,
                AdminState.UP);
    }
}
