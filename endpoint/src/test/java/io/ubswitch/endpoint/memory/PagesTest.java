package io.ubswitch.endpoint.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PagesTest {
    @Test
    void aFaultPastThe64thWaitsForARetry() {
        List<Integer> faults = new ArrayList<>();
        var pages = new Pages();
        pages.backOnDemand((first, _) -> faults.add(first));
        for (long page = 0; page <= 64; page++) {
            assertThat(pages.check(false, page * Pages.BYTES, 1))
                    .isEqualTo(Syndrome.PAGE_NOT_PRESENT);
        }
        assertThat(faults).hasSize(64);

        pages.onResolved(0, 1, true);
        pages.check(false, 64L * Pages.BYTES, 1);

        assertThat(faults).hasSize(65).endsWith(64);
    }
}
