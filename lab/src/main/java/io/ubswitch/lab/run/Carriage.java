package io.ubswitch.lab.run;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import java.util.function.IntFunction;

/**
 * How a task's packets travel: what the Jetty that carries it must choose. Its service mode is ROI.
 */
public record Carriage(
        TransportMode transport,
        HeaderFormat format,
        int serviceLevel,
        Routing routing,
        Retransmission retransmission,
        int channels) {

    public static Carriage of(Task task, Settings settings) {
        boolean bypasses = task.operation().bypasses();
        boolean sprays = settings.get(bypasses ? Settings.ACCESS_SPRAY : Settings.SPRAY);
        boolean detours = settings.get(bypasses ? Settings.ACCESS_DETOURS : Settings.DETOURS);
        Routing perPacket = detours ? Routing.PER_PACKET : Routing.PER_PACKET_SHORTEST;
        Routing perFlow = detours ? Routing.PER_FLOW : Routing.PER_FLOW_SHORTEST;
        // Spraying reorders packets, so then a gap must not count as a loss.
        Retransmission retransmission =
                switch (settings.get(Settings.RETRANSMISSION)) {
                    case OFF -> Retransmission.SELECTIVE_ON_TIMEOUT;
                    case GO_BACK_N ->
                            sprays ? Retransmission.GO_BACK_N_ON_TIMEOUT : Retransmission.GO_BACK_N;
                    case SELECTIVE ->
                            sprays
                                    ? Retransmission.SELECTIVE_ON_TIMEOUT
                                    : Retransmission.SELECTIVE_MARK_PSN;
                };
        return new Carriage(
                bypasses ? TransportMode.BYPASS : TransportMode.RTP,
                bypasses ? HeaderFormat.CNA16 : HeaderFormat.CNA24,
                task.priority(),
                sprays ? perPacket : perFlow,
                retransmission,
                task.channels());
    }

    /** What every host's channels use. */
    public static IntFunction<CongestionControl> congestionControl(Settings settings) {
        return switch (settings.get(Settings.CONGESTION)) {
            case NONE -> CongestionControl::none;
            case CAQM -> CongestionControl::caqm;
            case LDCP -> CongestionControl::ldcp;
            case DCQCN -> CongestionControl::dcqcn;
        };
    }
}
