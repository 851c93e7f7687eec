package io.ubswitch.endpoint.channel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.ports.LazyMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelFormatTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final String HEADER = "0000000000000063" + "0000000000000001";

    @Test
    void theImmediateValueHasTheVersionTheKindAndTheSender() {
        assertThat(Kind.PUTS.immediate(0xA1A2A3A4A5A6L)).isEqualTo(0x0109_A1A2A3A4A5A6L);
        assertThat(Kind.of(0x0101_000000000007L)).isEqualTo(Kind.JOIN);
        assertThat(Kind.of(0x010E_000000000007L)).isEqualTo(Kind.COMMIT);
        assertThat(Kind.of(0x010F_000000000007L)).isNull();
        assertThat(Kind.of(0x0209_000000000007L)).isNull();
    }

    @Test
    void aBatchHasTheseBytes() {
        var slots = new Slots(new LazyMemory());
        var outbox = new Outbox(slots, 0x63);

        outbox.tryPut(0x2004, Batch.LOCAL_COPY, 0x11223344, 4);
        outbox.tryPut(1, 0, MemorySegment.ofArray(HEX.parseHex("a1a2a3a4a5a6a7a8a9")), 0, 9);
        outbox.sealEarly();

        assertThat(
                        HEX.formatHex(
                                slots.memory
                                        .asSlice(Slots.at(1), outbox.lengthOf(1))
                                        .toArray(JAVA_BYTE)))
                .isEqualTo(
                        HEADER
                                + "0000200400010004"
                                + "4433221100000000"
                                + "0000000100000009"
                                + "a1a2a3a4a5a6a7a8a900000000000000");
    }

    @Test
    void aReportHasTheseBytes() {
        var report =
                new Report(
                        3,
                        9,
                        List.of(new Member(0x63, 0x202, 1, "ub")),
                        List.of(new Departure(0x64, 0x101, 2, true)),
                        new Holdings(
                                BitSet.valueOf(new long[] {0x203}),
                                BitSet.valueOf(new long[] {2}),
                                new BitSet()));
        String bytes =
                "0000000000000003 0000000000000009"
                        + "01 0000000000000063 00000202 0000000000000001 02 7562"
                        + "01 0000000000000064 00000101 0000000000000002 01"
                        + "0002 0302 0001 02 0000";
        ByteBuffer buffer = ByteBuffer.allocate(100);

        report.encode(buffer);

        assertThat(HEX.formatHex(buffer.array(), 0, buffer.position()))
                .isEqualTo(bytes.replace(" ", ""));
        assertThat(Report.decode(buffer.flip())).isEqualTo(report);
    }

    @ParameterizedTest
    @CsvSource({
        "PUTS, 00",
        "PUTS, " + HEADER + "0000000000000008",
        "PUTS, " + HEADER + "1ffffffc000000080102030405060708",
        "PUTS, " + HEADER + "8000000000000008" + "0102030405060708",
        "PUTS, " + HEADER + "0000000000000008" + "0102030405060708" + "0000000000000000",
        "ORDERED, " + HEADER + "0000000000000008" + "0102030405060708",
        "REPORT, " + HEADER + "ff",
        "HELD, 01"
    })
    void aMemberThatTalksNonsenseIsDroppedAndStoresNothing(Kind kind, String body) {
        var cluster = new Cluster(0, true, true);
        Cluster.Host host = cluster.add();
        host.node.found();
        cluster.join(host);
        cluster.drain();

        host.take(kind.immediate(0x63), MemorySegment.ofArray(HEX.parseHex(body)));
        cluster.drain();

        assertThat(host.node.rounds.receipt()).contains(new Receipt(List.of(2)));
        assertThat(host.window.writes()).isZero();
        assertThat(cluster.hosts.get(1).node.ending()).isEqualTo(Ending.EXPELLED);
    }
}
