package io.ubswitch.fabric.discovery;

import static java.util.Objects.requireNonNull;

import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Description;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.PortInfo;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A node as one survey found it. */
public final class Node {
    /** Why a node is not being talked to. */
    public enum Trouble {
        NONE,
        NOT_ADMITTED,
        SILENT,
        /** It answered with an error, or with something that cannot be read. */
        REFUSING,
        TOO_FAR
    }

    private final SourceRoute route;
    private final NavigableMap<Integer, PortInfo> ports = new TreeMap<>();
    private final NavigableMap<Integer, Integer> portCnas = new TreeMap<>();
    private Guid guid;
    private @Nullable Description description;
    private Trouble trouble = Trouble.NONE;

    Node(Guid guid, SourceRoute route) {
        this.guid = guid;
        this.route = route;
    }

    public Guid guid() {
        return guid;
    }

    public boolean isSwitch() {
        return guid.isSwitch();
    }

    /** Its own, or its GUID if it has given none. */
    public String name() {
        return description == null || description.name().isEmpty()
                ? guid.toString()
                : description.name();
    }

    public Trouble trouble() {
        return trouble;
    }

    /** Whether it has answered every request so far. */
    public boolean answers() {
        return trouble == Trouble.NONE;
    }

    /** A node that {@link #answers} has one. */
    public Description description() {
        return requireNonNull(description);
    }

    public Collection<PortInfo> ports() {
        return ports.values();
    }

    public PortInfo port(int number) {
        return ports.getOrDefault(number, PortInfo.down(number));
    }

    /** By port, the CNAs that a host's ports have of their own (§5.3.2.2). */
    public Map<Integer, Integer> portCnas() {
        return portCnas;
    }

    void setPortCna(int port, int cna) {
        if (cna != Addresses.UNASSIGNED) {
            portCnas.put(port, cna);
        }
    }

    SourceRoute route() {
        return route;
    }

    void setGuid(Guid value) {
        guid = value;
    }

    void setDescription(Description value) {
        description = value;
    }

    void add(PortInfo port) {
        ports.put(port.number(), port);
    }

    void setTrouble(Trouble value) {
        trouble = value;
    }
}
