package io.ubswitch.perf.soak.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.service.TransportMode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    private final List<Violation> found = new ArrayList<>();
    private final Arrivals arrivals = new Arrivals(new Ledger(found::add));
    private final Numbering numbering = new Numbering(0, new Books.Origin(1, 200));

    @Test
    void messagesInOrderPassAlsoWhenTheirSerialWraps() {
        for (int i = 0; i < 270_000; i++) {
            arrivals.accept(1, confirmed(), MemorySegment.NULL);
        }
        assertThat(found).isEmpty();
    }

    @Test
    void aMessageThatComesTwiceIsFound() {
        Label label = confirmed();
        arrivals.accept(1, label, bytesOf(label));
        arrivals.accept(1, label, bytesOf(label));

        assertThat(found).singleElement().asString().contains("MESSAGES", "arrived twice");
    }

    @Test
    void aGapIsFoundUnlessTheMissingMessageFailed() {
        arrivals.accept(1, confirmed(), MemorySegment.NULL);
        numbering.nextAnswered();
        arrivals.accept(1, confirmed(), MemorySegment.NULL);
        assertThat(found).isEmpty();

        confirmed();
        arrivals.accept(1, confirmed(), MemorySegment.NULL);

        assertThat(found).singleElement().asString().contains("MESSAGES", "lost or repeated");
    }

    @Test
    void aFlippedBitOrAMissingEndIsFound() {
        Label label = confirmed();
        MemorySegment message = bytesOf(label);
        arrivals.accept(1, label, message.asSlice(0, 32));
        message.set(JAVA_BYTE, 32, (byte) (message.get(JAVA_BYTE, 32) ^ 1));
        arrivals.accept(1, label, message);

        assertThat(found).extracting(Violation::check).containsExactly(Check.DATA, Check.DATA);
    }

    @Test
    void aServiceWithoutAnswersIsUnheardUntilOneOfItsMessagesComes() {
        arrivals.awaitUnanswered(1, Service.all(false));

        arrivals.accept(1, confirmed(), MemorySegment.NULL);
        arrivals.accept(2, numbering.nextUnanswered(TransportMode.UTP), MemorySegment.NULL);
        arrivals.accept(
                1,
                Label.of(numbering.nextUnanswered(TransportMode.CTP).bits()),
                MemorySegment.NULL);

        assertThat(arrivals.unheard())
                .containsExactly("UNO over RTP from h1", "UNO over UTP from h1");
        assertThat(found).isEmpty();
    }

    private Label confirmed() {
        Label label = Label.of(numbering.nextAnswered().bits());
        numbering.confirm();
        return label;
    }

    private static MemorySegment bytesOf(Label label) {
        MemorySegment message = MemorySegment.ofArray(new byte[33]);
        label.fill(message);
        return message;
    }
}
