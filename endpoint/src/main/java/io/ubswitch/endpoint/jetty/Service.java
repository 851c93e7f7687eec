package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import org.jspecify.annotations.Nullable;

/**
 * What a Jetty has chosen, and which requests that allows (sections 7.3.4 and 7.4).
 *
 * @param skipsTaacks whether ROL over CTP asks for no TAACK
 * @param retryLimit how often a slice is sent again for a target that is not ready
 * @param notReadyTimer the wait that this Jetty asks of senders: 2 µs times two to this power
 */
public record Service(
        ServiceMode mode, Profile profile, boolean skipsTaacks, int retryLimit, int notReadyTimer) {
    public static final int NO_RETRY_LIMIT = Integer.MAX_VALUE;
    public static final int USUAL_NOT_READY_TIMER = 6;

    /** A compact header counts addresses and lengths in these. */
    private static final int COMPACT_UNIT = 64;

    private static final long MAX_MESSAGE_BYTES = (long) Ofstetah.UNIT_BYTES << 24;
    private static final long MAX_MSG_LENGTH = 0xFFFF_FFFFL;

    public Service {
        String conflict =
                profile.conflict() != null
                        ? profile.conflict()
                        : conflict(mode, profile, skipsTaacks);
        if (conflict != null) {
            throw new IllegalArgumentException(conflict);
        }
    }

    /** The usual service, but for its mode and profile. */
    public Service(ServiceMode mode, Profile profile) {
        this(mode, profile, false, NO_RETRY_LIMIT, USUAL_NOT_READY_TIMER);
    }

    /** What a profile for this mode says. */
    public static Profile.Answers answersOf(ServiceMode mode) {
        return switch (mode) {
            case ROI, ROT -> Profile.Answers.BY_TAACK;
            case ROL -> Profile.Answers.BY_TPACK;
            case UNO -> Profile.Answers.NEVER;
        };
    }

    public boolean isCompact() {
        return profile.transport() == TransportMode.BYPASS;
    }

    /** Whether a request that returns no data is told that it was carried out by a TAACK. */
    public boolean awaitsTaacks() {
        return mode != ServiceMode.UNO
                && !skipsTaacks
                && !(mode == ServiceMode.ROL && profile.transport() == TransportMode.RTP);
    }

    /** Why the request cannot be posted, or null if it can. */
    public @Nullable String objectionTo(Work work, int mtu) {
        int opcode = work.opcode;
        if (!allows(opcode)) {
            return "%s over %s has no %s"
                    .formatted(mode, profile.transport(), TaOpcode.nameOf(opcode));
        }
        if (profile.format() == HeaderFormat.CNA16 && work.peerCna > 0xFFFF) {
            return "the peer's CNA 0x%06X does not fit a 16-bit header".formatted(work.peerCna);
        }
        if (isCompact()
                && ((work.remoteAddress | work.length) % COMPACT_UNIT != 0 || work.length == 0)) {
            return "bypass reaches only whole, aligned blocks of 64 bytes; use a mask for fewer";
        }
        if (isCompact()
                && work.order == Btah.ODR_NO
                && !work.isWriteback()
                && mode != ServiceMode.UNO) {
            return "bypass has no mark for a request without order";
        }
        if (isCompact() && work.isExclusive) {
            return "the compact headers of bypass have no E bit";
        }
        long most = mostBytes(opcode, mtu);
        return work.length <= most
                ? null
                : "a %s of %s over %s has at most %d bytes, not %d"
                        .formatted(
                                TaOpcode.nameOf(opcode),
                                mode,
                                profile.transport(),
                                most,
                                work.length);
    }

    public boolean allows(int opcode) {
        boolean isReliable = mode != ServiceMode.UNO;
        return switch (opcode) {
            case TaOpcode.SEND, TaOpcode.SEND_WITH_IMMEDIATE -> !isCompact();
            case TaOpcode.WRITE_WITH_IMMEDIATE, TaOpcode.WRITE_WITH_NOTIFY ->
                    isReliable && !isCompact();
            case TaOpcode.WRITEBACK, TaOpcode.WRITEBACK_WITH_BE ->
                    isReliable && mode != ServiceMode.ROT;
            case TaOpcode.PREFETCH_TGT -> !isReliable;
            case TaOpcode.MANAGEMENT -> !isReliable && profile.transport() == TransportMode.CTP;
            default -> isReliable;
        };
    }

    private long mostBytes(int opcode, int mtu) {
        boolean isOnePacket = mode == ServiceMode.UNO || profile.transport() != TransportMode.RTP;
        return switch (opcode) {
            case TaOpcode.SEND, TaOpcode.SEND_WITH_IMMEDIATE ->
                    isOnePacket ? mtu : MAX_MESSAGE_BYTES;
            case TaOpcode.WRITE_WITH_IMMEDIATE -> MAX_MSG_LENGTH;
            case TaOpcode.MANAGEMENT -> Mgmtetah.LENGTH + Mgmtetah.MAX_PDU_LENGTH;
            default -> Long.MAX_VALUE;
        };
    }

    /** Why a mode cannot go with a profile that is sound in itself, or null if it can. */
    public static @Nullable String conflict(
            ServiceMode mode, Profile profile, boolean skipsTaacks) {
        TransportMode transport = profile.transport();
        if (transport == TransportMode.UTP && mode != ServiceMode.UNO) {
            return "UTP is unreliable, so its only service mode is UNO, not " + mode;
        }
        if (transport == TransportMode.BYPASS && mode == ServiceMode.ROT) {
            return "the compact headers of bypass cannot name the sequence context that ROT needs";
        }
        if (mode == ServiceMode.ROL && !profile.keepsOrder()) {
            return "ROL over %s needs one path, which %s is not"
                    .formatted(transport, profile.routing());
        }
        if (skipsTaacks && (mode != ServiceMode.ROL || transport != TransportMode.CTP)) {
            return "only ROL over CTP can do without TAACKs";
        }
        return profile.answers() == answersOf(mode) ? null : "the profile is not one for " + mode;
    }
}
