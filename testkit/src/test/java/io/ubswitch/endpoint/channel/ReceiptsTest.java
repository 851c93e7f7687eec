package io.ubswitch.endpoint.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class ReceiptsTest {
    @Test
    void oneFutureTooManyIsRefused() {
        var receipts = new Receipts();
        for (int mark = 1; mark < 65_536; mark++) {
            var _ = receipts.add(mark);
        }
        assertThat(receipts.add(65_536)).isNotDone();

        assertThatIllegalStateException().isThrownBy(() -> receipts.add(65_537).cancel(false));
    }
}
