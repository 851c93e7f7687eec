package io.ubswitch.aeron;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.aeron.Aeron;
import io.aeron.ChannelUri;
import io.aeron.CommonContext;
import io.aeron.ExclusivePublication;
import io.aeron.Subscription;
import io.aeron.exceptions.RegistrationException;
import io.aeron.protocol.DataHeaderFlyweight;
import io.ubswitch.ports.AeronSettings;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.agrona.SystemUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a carrier supplied with a publication and a subscription, through every change of driver.
 * The {@link Supervisor}'s lock guards it.
 */
final class LinkEnd {
    /** A publication is three of these, so eight IPC links fit in 64 MiB with their driver. */
    static final int TERM_BYTES = 1 << 20;

    private static final int IPC_MTU = 16 << 10;
    private static final int UDP_MTU = 1408;

    /** Trouble that is shorter may be a predecessor's files or socket, on their way out. */
    private static final long PATIENCE_NS = SECONDS.toNanos(2);

    private static final long OPEN_TIMEOUT_SECONDS = 20;
    private static final long NONE = Aeron.NULL_VALUE;

    private final String listen;
    private final String peer;
    private final boolean isIpc;
    private final int inStream;
    private final int outStream;
    private final FileLock claim;
    private final Consumer<String> warnings;
    private final AeronCarrier carrier;
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    private long publicationId = NONE;
    private long subscriptionId = NONE;
    private @Nullable ExclusivePublication publication;
    private @Nullable Subscription subscription;
    private @Nullable Long troubleSinceNs;
    private boolean hasWarned;
    private boolean hasToldOfTrouble;

    /**
     * @param wakeDriver is for the carrier's thread to call when the driver has something to do
     */
    LinkEnd(
            AeronSettings settings,
            Claims claims,
            Consumer<String> warnings,
            Runnable wakeDriver,
            Consumer<LinkEnd> onClose)
            throws IOException {
        this.warnings = warnings;
        isIpc = settings.isIpc();
        ChannelUri in;
        long mtu;
        PeerHost peerHost = null;
        try {
            in = ChannelUri.parse(settings.listen());
            ChannelUri out = ChannelUri.parse(settings.peer());
            putIfAbsent(out, CommonContext.TERM_LENGTH_PARAM_NAME, TERM_BYTES);
            putIfAbsent(out, CommonContext.MTU_LENGTH_PARAM_NAME, isIpc ? IPC_MTU : UDP_MTU);
            putIfAbsent(out, CommonContext.SPARSE_PARAM_NAME, false);
            mtu = SystemUtil.parseSize("mtu", out.get(CommonContext.MTU_LENGTH_PARAM_NAME));
            if (!isIpc) {
                peerHost = new PeerHost(endpointOf(out));
                String source = peerHost.sourceFor(endpointOf(in));
                if (source != null && !out.containsKey(CommonContext.INTERFACE_PARAM_NAME)) {
                    putIfAbsent(out, CommonContext.MDC_CONTROL_PARAM_NAME, source);
                }
            }
            peer = out.toString();
        } catch (IllegalArgumentException failure) {
            throw new IOException("wrong Aeron channel: " + failure.getMessage(), failure);
        }
        listen = settings.listen();

        // An IPC channel has no direction, so the end that comes second takes the stream's
        // negative.
        int stream = settings.stream();
        FileLock first =
                isIpc
                        ? claims.claimIpcStream(stream)
                        : claims.claimUdpStream(endpointOf(in), stream);
        FileLock taken = first == null && isIpc ? claims.claimIpcStream(-stream) : first;
        if (taken == null) {
            throw new IOException(
                    "stream %d of %s %s; stop what uses it, or choose another stream"
                            .formatted(
                                    stream,
                                    listen,
                                    isIpc ? "already has both its ends" : "is in use"));
        }
        claim = taken;
        inStream = first == null ? -stream : stream;
        outStream = isIpc ? -inStream : stream;
        int datagramBytes =
                Math.clamp(
                        mtu - DataHeaderFlyweight.HEADER_LENGTH,
                        1,
                        AeronCarrier.MAX_DATAGRAM_BYTES);
        carrier = new AeronCarrier(datagramBytes, peerHost, wakeDriver, () -> onClose.accept(this));
    }

    AeronCarrier carrier() {
        return carrier;
    }

    boolean isIpc() {
        return isIpc;
    }

    /** To be called without the lock. */
    void awaitAttached() throws IOException {
        try {
            opened.orTimeout(OPEN_TIMEOUT_SECONDS, SECONDS).join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof IOException trouble
                    ? trouble
                    : new IOException(
                            "the Aeron driver does not answer; is its process stopped?", failure);
        }
    }

    /** Takes the next step towards having both streams, without waiting for the driver. */
    void attach(Aeron aeron, long nowNs) {
        if (publication != null && subscription != null) {
            return;
        }
        try {
            subscribe(aeron);
            publish(aeron);
        } catch (RegistrationException refusal) {
            onTrouble("the Aeron driver refused: " + refusal.getMessage(), nowNs);
        }
        if (publication != null && subscription != null) {
            carrier.attach(publication, subscription);
            troubleSinceNs = null;
            hasWarned = false;
            hasToldOfTrouble = false;
            opened.complete(true);
        }
    }

    /** Forgets the streams of a client that is closing. */
    void detach() {
        carrier.detach();
        publication = null;
        subscription = null;
        publicationId = NONE;
        subscriptionId = NONE;
    }

    /** Something keeps this end from being attached, for now. */
    void onTrouble(String trouble, long nowNs) {
        troubleSinceNs = Objects.requireNonNullElse(troubleSinceNs, nowNs);
        if (nowNs - troubleSinceNs >= PATIENCE_NS
                && !opened.completeExceptionally(new IOException(trouble))) {
            if (!hasToldOfTrouble) {
                hasWarned = false; // This matters more than what came before.
                warn(trouble);
            }
            hasToldOfTrouble = true;
        }
    }

    /** Says it once for each time that the end is attached, and not before the first. */
    void warn(String text) {
        if (opened.isDone() && !opened.isCompletedExceptionally() && !hasWarned) {
            hasWarned = true;
            warnings.accept(text);
        }
    }

    void close(@Nullable Aeron aeron) {
        carrier.detach();
        try {
            if (aeron != null && publicationId != NONE) {
                aeron.asyncRemovePublication(publicationId);
            }
            if (aeron != null && subscriptionId != NONE) {
                aeron.asyncRemoveSubscription(subscriptionId);
            }
        } finally {
            Claims.release(claim);
        }
    }

    private void subscribe(Aeron aeron) {
        long id = subscriptionId;
        if (id == NONE) {
            // An image is unmapped soon after it goes, so a poll that saw it must end first.
            id = aeron.asyncAddSubscription(listen, inStream, _ -> {}, _ -> carrier.awaitExit());
        }
        subscriptionId = NONE; // After a refusal, ask again.
        subscription = aeron.getSubscription(id);
        subscriptionId = id;
    }

    private void publish(Aeron aeron) {
        long id = publicationId;
        if (id == NONE) {
            id = aeron.asyncAddExclusivePublication(peer, outStream);
        }
        publicationId = NONE;
        publication = aeron.getExclusivePublication(id);
        publicationId = id;
    }

    private static String endpointOf(ChannelUri channel) {
        return channel.get(CommonContext.ENDPOINT_PARAM_NAME, "");
    }

    private static void putIfAbsent(ChannelUri channel, String name, Object value) {
        if (!channel.containsKey(name)) {
            channel.put(name, value.toString());
        }
    }
}
