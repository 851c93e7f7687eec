package io.ubswitch.perf.compare;

/** The product and its peers. */
enum Entrant {
    UBSWITCH("ubswitch", "ubswitch"),
    UDPRELAY("udprelay", "udprelay"),
    OWN_RELAY("ubperf_relay", "ubperf relay"),
    OPEN_VSWITCH("ovs", "Open vSwitch"),
    UCX("ucx", "UCX"),
    LIBFABRIC("libfabric", "libfabric");

    private final String key;
    private final String label;

    Entrant(String key, String label) {
        this.key = key;
        this.label = label;
    }

    /** Its name in JSON. */
    String key() {
        return key;
    }

    String label() {
        return label;
    }
}
