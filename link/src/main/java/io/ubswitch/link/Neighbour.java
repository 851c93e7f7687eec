package io.ubswitch.link;

/**
 * One end of a link: a node's GUID (§10.3.1) and the index of its port. The project has no vendor
 * id of its own, so its GUIDs use 0xFFFE.
 */
public record Neighbour(long guidHigh, long guidLow, int portIndex) {
    /** No GUID is zero. */
    public static final Neighbour UNKNOWN = new Neighbour(0, 0, 0);

    private static final long VENDOR = 0xFFFEL << 48;
    private static final int TYPE_SHIFT = 24;
    private static final long STANDALONE_CONTROLLER = 1;
    private static final long STANDALONE_SWITCH = 3;
    private static final long INTEGRATED_SWITCH = 4;

    /** A switch's sequence number is the FNV-1a hash of its name, so it outlasts a restart. */
    public static Neighbour ofSwitch(String name, int portIndex) {
        long hash = 0xCBF2_9CE4_8422_2325L;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash ^ name.charAt(i)) * 0x100_0000_01B3L;
        }
        return new Neighbour(VENDOR | STANDALONE_SWITCH << TYPE_SHIFT, hash, portIndex);
    }

    /** An endpoint's sequence number is its CNA. */
    public static Neighbour ofEndpoint(int cna) {
        return new Neighbour(VENDOR | STANDALONE_CONTROLLER << TYPE_SHIFT, cna, 0);
    }

    public Neighbour onPort(int index) {
        return new Neighbour(guidHigh, guidLow, index);
    }

    public boolean isKnown() {
        return (guidHigh | guidLow) != 0;
    }

    public boolean isSwitch() {
        long type = guidHigh >> TYPE_SHIFT & 0xF;
        return type == STANDALONE_SWITCH || type == INTEGRATED_SWITCH;
    }

    /** The address of one of this project's endpoints, or else 0. */
    public int cna() {
        return guidHigh == ofEndpoint(0).guidHigh ? (int) guidLow & 0xFF_FFFF : 0;
    }

    /** The GUID as 32 hexadecimal digits. */
    public String guid() {
        return "%016x%016x".formatted(guidHigh, guidLow);
    }
}
