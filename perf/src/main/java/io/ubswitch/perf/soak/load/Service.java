package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.util.ArrayList;
import java.util.List;

/** A way to make a Jetty. Together they use every transport, mode, header format and lane. */
record Service(TransportMode transport, ServiceMode mode, HeaderFormat format, int level) {
    private static final int LANES = 16;
    private static final int DEPTH = 2048;

    static List<Service> all(boolean hasIp) {
        List<Service> services = new ArrayList<>();
        var modes = List.of(ServiceMode.ROI, ServiceMode.ROT, ServiceMode.ROL);
        for (int level = 0; level < LANES; level++) {
            HeaderFormat format =
                    !hasIp || level % 4 != 3
                            ? HeaderFormat.CNA24
                            : level < LANES / 2 ? HeaderFormat.IPV4 : HeaderFormat.IPV6;
            ServiceMode mode =
                    level == LANES - 2 ? ServiceMode.UNO : modes.get(level % modes.size());
            services.add(new Service(TransportMode.RTP, mode, format, level));
        }
        services.add(new Service(TransportMode.CTP, ServiceMode.ROI, HeaderFormat.CNA24, 0));
        services.add(new Service(TransportMode.CTP, ServiceMode.ROT, HeaderFormat.CNA16, 1));
        services.add(new Service(TransportMode.CTP, ServiceMode.ROL, HeaderFormat.CNA24, 2));
        services.add(new Service(TransportMode.CTP, ServiceMode.UNO, HeaderFormat.CNA24, 3));
        services.add(new Service(TransportMode.UTP, ServiceMode.UNO, HeaderFormat.CNA24, 4));
        services.add(new Service(TransportMode.BYPASS, ServiceMode.ROI, HeaderFormat.CNA16, 5));
        services.add(new Service(TransportMode.BYPASS, ServiceMode.ROL, HeaderFormat.CNA16, 6));
        return services;
    }

    boolean isRtp() {
        return transport == TransportMode.RTP;
    }

    boolean isBypass() {
        return transport == TransportMode.BYPASS;
    }

    /** Whether success says that the request has taken effect. */
    boolean isAnswered() {
        return mode != ServiceMode.UNO;
    }

    boolean canJoin(int cna, int peerCna) {
        return format != HeaderFormat.CNA16 || (cna | peerCna) <= 0xFFFF;
    }

    Jfs create(Context context, Jfc completions) {
        var builder = context.jetty(completions).sendDepth(DEPTH).serviceLevel(level);
        builder.transportMode(transport).serviceMode(mode).headerFormat(format);
        if (isRtp()) {
            Retransmission[] repairs = Retransmission.values();
            Retransmission repair = repairs[level % repairs.length];
            builder.retransmission(repair);
            if (mode != ServiceMode.ROL) {
                builder.channels(level % 4 == 0 ? 2 : 1);
                // A fast repair would take sprayed packets for lost ones.
                builder.routing(repair.isFast() ? Routing.PER_FLOW : Routing.PER_PACKET);
            }
        }
        return builder.createJfs();
    }

    @Override
    public String toString() {
        return "%s over %s, %s, SL %d".formatted(mode, transport, format, level);
    }
}
