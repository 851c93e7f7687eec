package io.ubswitch.cli.endpoint;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.util.List;

/**
 * An endpoint's reply to an inspection. Its tables may throw only a {@link
 * Json.MalformedException}, which the command reports. Its metrics may throw nothing, since one
 * scrape serves all endpoints.
 */
public final class ReportFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Inputs.texts(
                """
                {"format":1,"cna":"0x000001","pid":7,"driver":"caller","polling":false,"last_poll_ago_ns":5,"uptime_ns":9,
                "counters":{"frames_sent":1,"frames_received":2,"dropped_frames":0,"refused_requests":0,"retransmits":0,"rnr_retries":0,"congestion_notifications":0,"socket_drops":0},
                "totals":{"jetties":1,"segments":1,"segment_bytes":64,"channels":1,"sends_queued":0,"receives_posted":0,"completions_waiting":0},
                "ports":[{"port":0,"type":"udp","state":"up","credit_cells":[3,4],"link_ups":1,"retransmits":0}],
                "syndromes":[{"syndrome":"ICRC_MISMATCH","code":"0x04000003","count":1,"failed_work":0,"ago_ns":8}],
                "details":{"jetties":[{"id":1,"names":["a"],"sends_queued":0,"send_depth":8,"receives_posted":0,"receive_depth":0}],
                "groups":[{"id":2,"members":[1]}],"jfcs":[{"jfc":0,"waiting":0}],"segments":[{"bytes":64,"access":["read"],"usable":true}],
                "channels":[{"peer":"0x000002","round_trip_ns":9000}]}}
                """);
    }

    @Override
    public boolean accepts(byte[] input) {
        Answer answer = EndpointClient.read("0x000001", input);
        new EndpointMetrics(() -> List.of(answer)).collect();
        try {
            Json.toBytes(answer.toJson());
            EndpointTables.list(List.of(answer));
            return !answer.hasFailed() && !EndpointTables.show(answer).isEmpty();
        } catch (Json.MalformedException _) {
            return false;
        }
    }
}
