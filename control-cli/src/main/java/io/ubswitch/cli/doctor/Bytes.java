package io.ubswitch.cli.doctor;

/** Sizes for people, rounded down so that too little never reads as enough. */
final class Bytes {
    static final long MIB = 1 << 20;

    private Bytes() {}

    static String text(long bytes) {
        if (bytes < MIB) {
            return (bytes >> 10) + " KiB";
        }
        return bytes < 10 * 1024 * MIB ? (bytes >> 20) + " MiB" : (bytes >> 30) + " GiB";
    }
}
