package io.ubswitch.cli.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class EndpointMetricsTest {
    @Test
    void anEndpointWhoseReportLacksMembersIsDownAndSpoilsNoScrape() {
        Answer answer = EndpointClient.read("0x000001", "{\"format\":1}".getBytes(UTF_8));

        var up = new EndpointMetrics(() -> List.of(answer)).collect().getFirst();

        assertThat(up.name).isEqualTo("ubswitch_endpoint_up");
        assertThat(up.samples).extracting(sample -> sample.value).containsExactly(0.0);
    }
}
