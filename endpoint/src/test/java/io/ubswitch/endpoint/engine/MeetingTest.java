package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.UTPH;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.Transport;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth24;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The formats of the well-known Jetties, which other versions rely on. */
class MeetingTest {
    private static final String TO_JETTY_0 = hex(UTPH + "00100000 08100000 00000000 00000000");
    private static final String TO_JETTY_1 = hex(UTPH + "00100000 08100001 00000001 00000000");
    private static final String HELLO =
            TO_JETTY_0
                    + "01010000 0000000000000001 0000000000000003 00000102 00ABCDEF 2000 %04X"
                    + " %016X 0000000000020000 00000000";

    private final ScriptedPeer peer = new ScriptedPeer(0xABCDEF, 0);

    @Test
    void aCallerSendsDataRightBehindItsFinalHello() {
        peer.node.write(1, 0, ScriptedPeer.SEGMENT, 0, 0);
        assertThat(peer.sent()).containsExactly(hex(HELLO, 0, 0));
        peer.tell(0, peer.hello(0, 3));
        List<String> packets = peer.sent();
        assertThat(packets).hasSize(2).startsWith(hex(HELLO, 1, 0x99));
        assertThat(packets.get(1)).startsWith(hex("81 00 000102 030405 00 ABCDEF"));
    }

    /** The digits come from the order of enums, which must therefore never change. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            textBlock =
                    """
                    0000000000000000, RTP, CNA24, 0, 0, PER_FLOW, BY_TAACK, GO_BACK_N, NONE, 1
                    0000000000F1011F, RTP, CNA24, 15, 0, PER_PACKET, BY_TAACK, GO_BACK_N_ON_TIMEOUT, LDCP, 16
                    00ABCDEF02321220, RTP, IPV4, 3, 0xABCDEF, PER_FLOW_SHORTEST, BY_TPACK, SELECTIVE, CAQM, 1
                    0000000103032331, RTP, IPV6, 0, 1, PER_PACKET_SHORTEST, NEVER, SELECTIVE_ON_TIMEOUT, FECN, 2
                    0000000000000440, RTP, CNA24, 0, 0, PER_FLOW, BY_TAACK, SELECTIVE_MARK_PSN, FECN_RTT, 1
                    0000000011500000, CTP, CNA16, 5, 0, PER_FLOW, BY_TAACK, GO_BACK_N, NONE, 1
                    0000000020000000, UTP, CNA24, 0, 0, PER_FLOW, BY_TAACK, GO_BACK_N, NONE, 1
                    0000000031000000, BYPASS, CNA16, 0, 0, PER_FLOW, BY_TAACK, GO_BACK_N, NONE, 1
                    """)
    void aProfilesKeyHasADigitForEachChoice(
            String key,
            TransportMode transport,
            HeaderFormat format,
            int sl,
            int npiId,
            Routing routing,
            Profile.Answers answers,
            Retransmission repair,
            Signal signal,
            int channels) {
        var profile =
                new Profile(
                        transport, format, sl, npiId, routing, answers, repair, signal, channels);
        assertThat(hex("%016X", profile.key())).isEqualTo(key);
        assertThat(Profile.ofKey(Long.parseLong(key, 16))).isEqualTo(profile);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "040000000, an unknown transport", "004000000, an unknown format",
                "000040000, an unknown routing",
        "000003000, an unknown way to answer", "000000500, an unknown retransmission",
                "000000050, an unknown signal",
        "010000000, CTP", "001000000, RTP with 16-bit addresses",
                "102000000, a format that is not the hello's own",
        "100000000, a partition without IP", "000001001, a group for ROL",
                "000010200, spraying with fast retransmit"
    })
    void aHelloForAnImpossibleProfileIsCountedAndIgnored(String key, String fault) {
        peer.tell(0, peer.hello(0, 0).replace("0000000000020000", "0000000" + key));
        assertThat(peer.sent()).as(fault).isEmpty();
        assertThat(peer.node.engine.tally().of(Syndrome.FRAME_UNSUPPORTED)).isOne();
    }

    @Test
    void aReleaseFreesASequenceContext() {
        var rot = ScriptedPeer.connected(ServiceMode.ROT, TransportMode.RTP);
        rot.node.write(1, 0, ScriptedPeer.SEGMENT, 0, 1);
        rot.sent();
        rot.operation("11080064 00100400");
        rot.operation("03180000 11100005 0000000000000000 00000000 00000000 DEADBEEF");
        rot.sent();
        rot.node.engine.closeJetty(rot.node.jetty);
        assertThat(rot.sent())
                .containsExactly(TO_JETTY_0 + hex("01030000 0000000000020200 00000064"));
        assertThat(rot.node.engine.entity().sequenceContexts()).isOne();
        rot.tell(0, "01030000 0000000000020200 00000001");
        assertThat(rot.node.engine.entity().sequenceContexts()).isZero();
    }

    @Test
    void aCallFromAFormerLifeDoesNotDisturbTheChannel() {
        peer.tell(0, peer.hello(0, 0));
        assertThat(peer.sent()).containsExactly(hex(HELLO, 0, 0x99));
        peer.tell(0, peer.hello(1, 3));
        peer.tell(0, peer.hello(0, 0).replace("99", "98"));
        peer.tell(0, peer.hello(1, 3).replace("99", "98"));
        peer.tell(0, hex("01020000 0000000000000076 00030404 00000102"));
        peer.sent();

        peer.operation("03180000 10100005 0000000000000000 00000000 00000000 00000000");
        assertThat(peer.transactions()).containsExactly("1100000000100005");
    }

    @Test
    void aBurstOnAnUnknownChannelGetsOneReset() {
        peer.acknowledge(0);
        peer.acknowledge(1);
        assertThat(peer.sent())
                .containsExactly(TO_JETTY_0 + hex("01020000 0000000000000001 00000102 00030405"));
    }

    @Test
    void anAnswerGivesTheDescriptorButNoToken() {
        peer.tell(1, hex("01010000 00000000000000AA 01 04 64617461"));
        peer.tell(1, hex("01010000 00000000000000BB 02 04 64617461"));
        String answer = TO_JETTY_1 + "01020000 %016X 0000000000000001 %08X %016X %016X";
        assertThat(peer.sent())
                .containsExactly(hex(answer, 0xAA, 1, 0x1000, 1 << 20), hex(answer, 0xBB, 0, 0, 0));
    }

    @Test
    void aLookupTakesOnlyTheAnswerToItsQuestion() {
        var usual = new Service(ServiceMode.ROI, this.peer.node.engine.settings().usualProfile());
        var peer = new ScriptedPeer(0, 0, usual).connect();
        Lookup lookup = peer.node.engine.directory().ask(0x202, Directory.Name.ofJetty("in"));
        assertThat(peer.sent()).contains(TO_JETTY_1 + hex("01010000 0000000000000007 02 02 696E"));
        String answer = "01020000 %016X %016X 00000420 0000000000000000 0000000000000000";
        peer.tell(1, hex(answer, 8, 0x77));
        peer.tell(1, hex(answer, 7, 0x76));
        assertThat(lookup.isDone()).isFalse();
        peer.tell(1, hex(answer, 7, 0x77) + "FFFFFFFF");
        assertThat(lookup.toRemote(5)).isEqualTo(new Remote(0x202, 0x77, 0x420, 0, 0, 5));
    }

    @Test
    void otherVersionsAndShortMessagesAreCountedAndIgnored() {
        String hello = peer.hello(0, 0);
        peer.tell(0, "02" + hello.substring(2));
        peer.tell(0, hello.substring(0, hello.length() - 2));
        peer.tell(0, hello.replace("EF1000", "EF0FFF"));
        peer.tell(1, hex("01010000 00000000000000AA 01 05 64617461"));
        peer.tell(1, "");
        peer.tell(3, hello);
        assertThat(peer.sent()).isEmpty();
        assertThat(peer.node.engine.tally().of(Syndrome.FRAME_UNSUPPORTED)).isEqualTo(6);
    }

    @Test
    void callersThatNeverFinishCannotFillTheTableOfPeers() {
        byte[] call = ScriptedPeer.frame(TO_JETTY_0 + peer.hello(0, 0));
        for (int cna = 0x1000; cna < 0x1000 + Transport.MAX_CONDUITS + 10; cna++) {
            Nth24.setScna(MemorySegment.ofArray(call), Lph.LENGTH, cna);
            peer.injectFrame(ScriptedPeer.sealed(call));
            assertThat(peer.sent()).hasSize(1);
        }
    }
}
