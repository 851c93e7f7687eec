package io.ubswitch.endpoint.engine;

import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.TransportSettings;
import java.util.List;

/**
 * What an endpoint is made from.
 *
 * @param format the header format of lookups, and of Jetties that choose none
 * @param receiverTimeoutNs how long a request waits for a peer that is not ready for it
 */
public record EngineSettings(
        NetworkSettings network,
        TransportSettings transport,
        HeaderFormat format,
        long receiverTimeoutNs) {
    public static final Retransmission USUAL_RETRANSMISSION = Retransmission.SELECTIVE_MARK_PSN;

    /** Settings for one port and 24-bit addresses. */
    public EngineSettings(int cna, TransportSettings transport, long receiverTimeoutNs) {
        this(
                NetworkSettings.of(cna, List.of(NetworkSettings.NO_PORT_CNA)),
                transport,
                HeaderFormat.CNA24,
                receiverTimeoutNs);
    }

    @SuppressWarnings("ReferenceEquality") // It only saves making a copy.
    EngineSettings on(NetworkSettings other) {
        return other == network
                ? this
                : new EngineSettings(other, transport, format, receiverTimeoutNs);
    }

    /** The profile of a Jetty that chooses nothing, whose channel lookups use too. */
    public Profile usualProfile() {
        return new Profile(
                TransportMode.RTP,
                format,
                0,
                format.isIp() ? network.firstNpiId() : 0,
                Routing.PER_FLOW_SHORTEST,
                Profile.Answers.BY_TAACK,
                USUAL_RETRANSMISSION,
                transport.signal(),
                1);
    }
}
