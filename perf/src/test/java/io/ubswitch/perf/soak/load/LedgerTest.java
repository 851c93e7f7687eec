package io.ubswitch.perf.soak.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Opcode;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerTest implements Ledger.Owner {
    private final List<Violation> found = new ArrayList<>();
    private final List<Boolean> ends = new ArrayList<>();
    private final Ledger ledger = new Ledger(found::add);

    @Override
    public Service service() {
        return Service.all(false).getFirst();
    }

    @Override
    public void onEnd(boolean isSuccess) {
        ends.add(isSuccess);
    }

    @Test
    void aSecondCompletionIsAViolationAndCountsForNothing() {
        long id = ledger.open(this, Kind.WRITE, 8);
        ledger.close(id, Opcode.WRITE, Syndrome.NONE, 8);
        assertThat(found).isEmpty();

        ledger.close(id, Opcode.WRITE, Syndrome.NONE, 8);
        ledger.close(7, Opcode.READ, Syndrome.NONE, 8);

        assertThat(found)
                .containsExactly(
                        new Violation(Check.COMPLETIONS, "WRITE 1 completed again"),
                        new Violation(Check.COMPLETIONS, "READ 7 completed, but was never posted"));
        assertThat(ends).containsExactly(true);
        assertThat(ledger.takeDone().operations()).containsEntry("write", 1L);
    }

    @Test
    void aCompletionMustHaveItsRequestsKindAndLength() {
        ledger.close(ledger.open(this, Kind.READ, 8), Opcode.WRITE, Syndrome.NONE, 8);
        ledger.close(ledger.open(this, Kind.READ, 8), Opcode.READ, Syndrome.NONE, 7);

        assertThat(found)
                .extracting(Violation::check)
                .containsExactly(Check.COMPLETIONS, Check.COMPLETIONS);
    }

    @Test
    void aRequestWaitsUntilItEndsEvenInFailure() {
        long id = ledger.open(this, Kind.SEND, 5);
        assertThat(ledger.oldest()).startsWith("send of 5 bytes");

        ledger.close(id, Opcode.SEND, Syndrome.LINK_DOWN, 0);

        assertThat(ledger.oldest()).isEmpty();
        assertThat(ends).containsExactly(false);
        assertThat(ledger.takeDone().failures())
                .extracting(News.Failure::syndrome)
                .containsExactly("LINK_DOWN");
    }
}
