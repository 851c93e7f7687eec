package io.ubswitch.endpoint.rpc;

import static io.ubswitch.endpoint.messaging.TwoContexts.FAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.PATIENCE;
import static io.ubswitch.endpoint.messaging.TwoContexts.hex;
import static io.ubswitch.endpoint.messaging.TwoContexts.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.messaging.RawPeer;
import io.ubswitch.endpoint.messaging.TwoContexts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real server and a real client, each against a peer that speaks in literal bytes. */
class RpcFormatTest {
    private static final FunctionId ECHO = new FunctionId(0xABC, 0x123, true, 0x45_6789);
    private static final String ECHO_BYTES = "8967c5 23c1ab";
    private static final RemoteJetty SERVER = RemoteJetty.wellKnown(FAR, 40, 0);

    private static TwoContexts contexts;
    private RawPeer raw;
    private RpcClient client;

    @BeforeAll
    static void startServer() throws IOException {
        contexts = new TwoContexts(false);
        RpcServer.builder(contexts.far)
                .wellKnownId(40)
                .maxArgumentBytes(16)
                .method(ECHO, "e", ArgumentMode.BY_VALUE, RpcRequest::arguments)
                .method(
                        new FunctionId(1, 2, false, 7),
                        "p",
                        ArgumentMode.BY_VALUE,
                        _ -> new byte[70_000])
                .start("literal");
    }

    @AfterAll
    static void stopServer() {
        contexts.close();
    }

    @BeforeEach
    void openPeer() throws Exception {
        raw = new RawPeer(contexts.near, _ -> {});
        RemoteJetty asServer = contexts.far.importJetty(raw.jetty.descriptor(), 0, PATIENCE);
        client = RpcClient.builder(contexts.far).maxInlineBytes(4).connect(asServer);
    }

    @AfterEach
    void closePeer() {
        client.close();
        raw.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "no Ack,        1080 8967c523c1ab 16000000 01020304 0a0b0c 00 6869, 1200 0100 01020304"
                + " 0a0b0c 00 12000000 6869",
        "a merged Ack,  1000 8967c523c1ab 16000000 01020304 0a0b0c 00 6869, 1300 0100 01020304"
                + " 0a0b0c 00 12000000 6869",
        "public list,   1080 000000000000 14000000 01020304 0a0b0c 00,      1200 0100 01020304"
                + " 0a0b0c 00 19000000 01 070000021000 01 70",
        "custom list,   1080 000080000000 14000000 01020304 0a0b0c 00,      1200 0100 01020304"
                + " 0a0b0c 00 19000000 01 8967c523c1ab 01 65",
        "another class, 1080 000080010000 14000000 01020304 0a0b0c 00,      1200 0100 01020304"
                + " 0a0b0c 00 11000000 01",
        "look-up,       1080 030080000000 15000000 01020304 0a0b0c 00 65,   1200 0100 01020304"
                + " 0a0b0c 00 19000000 01 8967c523c1ab 01 65"
    })
    void theServerAnswers(String what, String request, String response) throws Exception {
        raw.send(SERVER, request);

        assertThat(raw.receive()).isEqualTo(hex(response));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "deploy,           01, 1080 010080000000 14000000 01020304 0a0b0c 00",
        "remove,           01, 1080 020080000000 14000000 01020304 0a0b0c 00",
        "unreadable DMA,   01, 1081 8967c523c1ab 18000000 01020304 0a0b0c 00 04000000"
                + " 0000000000000000 01000000",
        "unknown function, 02, 1080 8a67c523c1ab 14000000 01020304 0a0b0c 00",
        "too long,         03, 1081 8967c523c1ab 25000000 01020304 0a0b0c 00 11000000"
                + " 0000000000000000 01000000",
        "version 2,        05, 2080 8967c523c1ab 14000000 01020304 0a0b0c 00",
        "wrong total,      06, 1080 8967c523c1ab 15000000 01020304 0a0b0c 00",
        "table in total,   06, 1081 8967c523c1ab 28000000 01020304 0a0b0c 00 04000000"
                + " 0000000000000000 01000000",
        "short table,      06, 1081 8967c523c1ab 14000000 01020304 0a0b0c 00 0400",
        "wide TokenID,     06, 1081 8967c523c1ab 18000000 01020304 0a0b0c 00 04000000"
                + " 0000000000000000 00001000",
        "extension header, 06, 1080 8967c523c1ab 14000000 01020304 0a0b0c 01"
    })
    void theServerRefuses(String what, String status, String request) throws Exception {
        raw.send(SERVER, "10 80 00"); // Too short to answer.
        raw.send(SERVER, request);

        byte[] response = raw.receive();
        assertThat(response).startsWith(hex("12" + status + "0100 01020304 0a0b0c 00"));
        assertThat(Arrays.copyOfRange(response, 16, 18)).as("never ran").isEqualTo(hex("01 00"));
    }

    @Test
    void theServerDoesNotStartACallWithNoTimeLeft() throws Exception {
        raw.send(
                SERVER,
                0x1000_0000_0000_0000L,
                "1080" + ECHO_BYTES + "14000000 01020304 0a0b0c 00");

        assertThat(raw.receive()).startsWith(hex("1204 0100 01020304 0a0b0c 00"));
    }

    @Test
    void theServerJoinsInlineDataAndDmaEntriesAndAcksThem() throws Exception {
        Segment memory =
                contexts.near.register(Arena.ofAuto().allocateFrom("abcdef"), 0, Access.READ);
        String tokenId = "%08x".formatted(Integer.reverseBytes(memory.tokenId()));
        String last = "02000000 %016x".formatted(Long.reverseBytes(memory.address() + 4));
        String first = "01000000 %016x".formatted(Long.reverseBytes(memory.address()));

        raw.send(
                SERVER,
                "1002"
                        + ECHO_BYTES
                        + "18000000 01020304 0a0b0c 00"
                        + last
                        + tokenId
                        + first
                        + tokenId
                        + "7a");

        assertThat(raw.receive()).isEqualTo(hex("1100 0100 01020304 0a0b0c 00"));
        assertThat(raw.receive()).isEqualTo(hex("1200 0100 01020304 0a0b0c 00 14000000 7a656661"));
    }

    @Test
    void theServerContinuesALongResponseInFurtherSends() throws Exception {
        raw.send(SERVER, "1080 070000021000 14000000 01020304 0a0b0c 00");

        assertThat(raw.receive())
                .hasSize(65_536)
                .startsWith(hex("1200 0100 01020304 0a0b0c 00 80110100"));
        assertThat(raw.receive()).hasSize(70_000 - 65_520);
        assertThat(raw.arrival.immediate()).isEqualTo(0x04030201_0000FFF0L);
    }

    @Test
    void theClientSendsInlineArgumentsWithItsDeadline() throws Exception {
        var result =
                client.callAsync(ECHO, MemorySegment.ofArray(hex("68696a6b")), Duration.ofHours(1));

        byte[] request = raw.receive();
        String channel = channelOf(request);
        assertThat(request)
                .isEqualTo(
                        hex("1080" + ECHO_BYTES + "18000000 01000000" + channel + "00 68696a6b"));
        assertThat(raw.arrival.immediate() >>> 32)
                .isBetween(0x1000_0000L + 3_500_000, 0x1000_0000L + 3_600_000);
        reply("1200 0100 01000000" + channel + "00 11000000 ff");
        assertThat(result.get()).isEqualTo(hex("ff"));
    }

    @Test
    void theClientExposesLongerArgumentsUntilTheAck() throws Exception {
        RpcCall call = client.start(ECHO, MemorySegment.ofArray(randomBytes(5)), PATIENCE);

        byte[] request = raw.receive();
        assertThat(request).hasSize(36).startsWith(hex("1001" + ECHO_BYTES + "19000000 01000000"));
        ByteBuffer dma = ByteBuffer.wrap(request).order(ByteOrder.LITTLE_ENDIAN);
        RemoteSegment arguments =
                replyTo()
                        .segmentAt(
                                dma.getInt(32),
                                dma.getLong(24),
                                dma.getInt(20),
                                (int) raw.arrival.immediate());
        byte[] read = new byte[(int) arguments.length()];
        raw.jetty.read(MemorySegment.ofArray(read), arguments, 0);
        assertThat(read).isEqualTo(randomBytes(5));
        assertThat(call.argumentsFree()).isNotDone();

        reply("1100 0100 01000000" + channelOf(request) + "00");
        call.argumentsFree().get();
        assertThat(call.result()).isNotDone();
        assertThatThrownBy(() -> raw.jetty.read(MemorySegment.ofArray(read), arguments, 0))
                .isInstanceOf(FabricException.class);
    }

    @Test
    void theClientTakesRangesThatEndAtTheRequestId() throws Exception {
        List<RpcCall> calls = new ArrayList<>();
        String channel = "";
        for (int i = 0; i < 5; i++) {
            calls.add(client.start(ECHO, MemorySegment.ofArray(new byte[5]), PATIENCE));
            channel = channelOf(nextRequest());
        }

        reply("1100 0200 02000000" + channel + "00");
        calls.get(0).argumentsFree().get();
        calls.get(1).argumentsFree().get();
        reply("1300 0300 03000000" + channel + "00 13000000 02000000 02000000 aabbcc");
        reply("1302 0200 05000000" + channel + "00 10000000");

        assertThat(calls.get(0).result().get()).isEqualTo(hex("aabb"));
        assertThat(calls.get(1).result().get()).isEmpty();
        assertThat(calls.get(2).result().get()).isEqualTo(hex("cc"));
        assertThat(statusOf(calls.get(3).result())).isEqualTo(RpcStatus.UNKNOWN_FUNCTION);
        assertThat(statusOf(calls.get(4).result())).isEqualTo(RpcStatus.UNKNOWN_FUNCTION);
    }

    @ParameterizedTest(name = "{0}: {1}, {2}")
    @CsvSource({
        "REFUSED,                   1201 0100, 00 10000000",
        "ARGUMENT_BUFFER_TOO_SMALL, 1203 0100, 00 10000000",
        "TIMEOUT,                   1204 0100, 00 10000000",
        "WRONG_VERSION,             1205 0100, 00 10000000",
        "BAD_HEADER,                1206 0100, 00 10000000",
        "WRONG_VERSION,             2200 0100, 00 10000000",
        "BAD_HEADER,                1400 0100, 00 10000000",
        "BAD_HEADER,                1207 0100, 00 10000000",
        "BAD_HEADER,                1200 0000, 00 10000000",
        "BAD_HEADER,                1200 0100, 02 10000000",
        "BAD_HEADER,                1200 0100, 00",
        "BAD_HEADER,                1200 0100, 00 0f000000",
        "BAD_HEADER,                1200 0100, 00 ffffffff",
        "BAD_HEADER,                1200 0100, 00 10000000 aa",
        "BAD_HEADER,                1200 0200, 00 11000000 aa",
        "BAD_HEADER,                1200 0200, 00 11000000 02000000 aa"
    })
    void theClientFailsACall(RpcStatus status, String start, String end) throws Exception {
        var result = client.callAsync(ECHO, new byte[0]);

        reply(start + "01000000" + channelOf(nextRequest()) + end);

        assertThat(statusOf(result)).isEqualTo(status);
    }

    @Test
    void theClientIgnoresOtherChannelsAndSendersAndRefusesAPieceOutOfPlace() throws Exception {
        var result = client.callAsync(ECHO, new byte[0]);
        String channel = channelOf(nextRequest());
        String other = "%06x".formatted(Integer.parseInt(channel, 16) ^ 1);

        reply("1200 0100 01000000" + other + "00 10000000");
        try (var stranger = new RawPeer(contexts.near, _ -> {})) {
            stranger.send(replyTo(), "1200 0100 01000000" + channel + "00 10000000");
        }
        reply("1200 0100 01000000" + channel + "00 13000000 aa");
        raw.send(replyTo(), 0x00000001_00000002L, "bbcc");

        assertThat(statusOf(result)).isEqualTo(RpcStatus.BAD_HEADER);
    }

    @Test
    void theClientProbesForASlowCall() throws Exception {
        var _ = client.callAsync(ECHO, new byte[0]);
        String channel = channelOf(nextRequest());

        assertThat(raw.receive()).isEqualTo(hex("1f" + channel + "01000000"));
    }

    @Test
    void theServerAnswersAProbeOnlyForCallsThatItDoesNotHave() throws Exception {
        // The server has this call until its Response is taken, and hears of that after the probe.
        raw.send(SERVER, "1080 8a67c523c1ab 14000000 01020304 0a0b0c 00");
        raw.send(SERVER, "1f 0a0b0c 01020304 05060708");
        raw.send(SERVER, "2080 8a67c523c1ab 14000000 09090909 0a0b0c 00");

        assertThat(raw.receive()).startsWith(hex("1202 0100 01020304"));
        assertThat(raw.receive())
                .startsWith(hex("1201 0100 05060708 0a0b0c 00"))
                .containsSequence(1, 1, 't', 'h', 'e');
        assertThat(raw.receive()).startsWith(hex("1205 0100 09090909"));
    }

    /** A pause can bring a probe at any point. */
    private byte[] nextRequest() throws Exception {
        byte[] message = raw.receive();
        return message[0] == 0x1F ? nextRequest() : message;
    }

    private RemoteJetty replyTo() {
        return raw.arrival.sender((int) raw.arrival.immediate());
    }

    private void reply(String bytes) throws Exception {
        raw.send(replyTo(), bytes);
    }

    private static String channelOf(byte[] request) {
        return HexFormat.of().formatHex(request, 16, 19);
    }

    private static RpcStatus statusOf(CompletableFuture<byte[]> result) {
        return ((RpcException)
                        catchThrowableOfType(ExecutionException.class, result::get).getCause())
                .status();
    }
}
