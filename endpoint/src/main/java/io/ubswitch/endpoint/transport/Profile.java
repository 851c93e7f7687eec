package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.network.Route;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.TransportMode;
import org.jspecify.annotations.Nullable;

/**
 * All that two Jetties must have in common to share a conduit to a peer. It travels in a hello, by
 * {@link #key}, so the order of each enum's values is part of the protocol.
 *
 * @param npiId the network partition, or 0 for a format that has none
 * @param channels how many channels form the group, over RTP
 */
public record Profile(
        TransportMode transport,
        HeaderFormat format,
        int sl,
        int npiId,
        Routing routing,
        Answers answers,
        Retransmission retransmission,
        Signal signal,
        int channels) {
    public static final int MAX_CHANNELS = 16;

    /** How an RTP target answers the requests that return no data. */
    public enum Answers {
        BY_TAACK,
        /** In the transport's acknowledgement, as ROL does (section 6.8.2). */
        BY_TPACK,
        NEVER
    }

    private static final int NPI_SHIFT = 32;

    /** Outside RTP nothing is agreed, so only what each packet shows tells conduits apart. */
    public static long keyOf(TransportMode transport, HeaderFormat format, int sl, int npiId) {
        return (long) npiId << NPI_SHIFT
                | digits(transport, 7)
                | digits(format, 6)
                | (long) sl << 20;
    }

    /** The NPI's id, then one hexadecimal digit for each other field, in their order. */
    public long key() {
        long shown = keyOf(transport, format, sl, npiId);
        return transport != TransportMode.RTP
                ? shown
                : shown
                        | digits(routing, 4)
                        | digits(answers, 3)
                        | digits(retransmission, 2)
                        | digits(signal, 1)
                        | (channels - 1);
    }

    /** Returns null if a digit is out of range. */
    public static @Nullable Profile ofKey(long key) {
        TransportMode transport = value(TransportMode.values(), key, 7);
        HeaderFormat format = value(HeaderFormat.values(), key, 6);
        Routing routing = value(Routing.values(), key, 4);
        Answers answers = value(Answers.values(), key, 3);
        Retransmission retransmission = value(Retransmission.values(), key, 2);
        Signal signal = value(Signal.values(), key, 1);
        if (transport == null
                || format == null
                || routing == null
                || answers == null
                || retransmission == null
                || signal == null) {
            return null;
        }
        int npiId = (int) (key >>> NPI_SHIFT) & 0xFF_FFFF;
        return new Profile(
                transport,
                format,
                digit(key, 5),
                npiId,
                routing,
                answers,
                retransmission,
                signal,
                digit(key, 0) + 1);
    }

    /** Why no conduit can have this profile, or null if one can (sections 6.3 and 6.5.1.4). */
    public @Nullable String conflict() {
        boolean isCarried =
                switch (transport) {
                    case RTP, UTP -> format != HeaderFormat.CNA16;
                    case CTP -> !format.isIp();
                    case BYPASS -> format == HeaderFormat.CNA16;
                };
        if (!isCarried) {
            return transport + " is not carried in the header format " + format;
        }
        if (format.isIp() == (npiId == 0)) {
            return "the IP formats, and only they, have a network partition";
        }
        if (channels > 1 && (transport != TransportMode.RTP || answers == Answers.BY_TPACK)) {
            return "a group of channels needs RTP, and a service mode other than ROL";
        }
        if (transport == TransportMode.RTP && routing.isPerPacket() && retransmission.isFast()) {
            return "%s reorders packets, which %s would take for loss"
                    .formatted(routing, retransmission);
        }
        return null;
    }

    /** Whether operations arrive in the order in which they were sent. */
    public boolean keepsOrder() {
        return transport == TransportMode.RTP ? channels == 1 : !routing.isPerPacket();
    }

    /** The RT field. */
    public int rt() {
        return (int) digits(routing, 0);
    }

    Route routeTo(int peerCna, TransportMode carrier) {
        var route = new Route(carrier, format, sl, npiId, peerCna);
        route.rt = rt();
        return route;
    }

    @SuppressWarnings("EnumOrdinal")
    private static long digits(Enum<?> value, int place) {
        return (long) value.ordinal() << (4 * place);
    }

    private static int digit(long key, int place) {
        return (int) (key >>> (4 * place)) & 0xF;
    }

    private static <T> @Nullable T value(T[] values, long key, int place) {
        return digit(key, place) < values.length ? values[digit(key, place)] : null;
    }
}
