package io.ubswitch.status;

import java.util.Arrays;
import java.util.Optional;

/**
 * The exact cause of a failure. This is the one catalogue behind completions, events and drops. A
 * code is never reused; later versions may add entries. Each entry explains itself, in {@link
 * #cause} and {@link #remedy}.
 */
public enum Syndrome {
    NONE(
            0x00000000,
            Status.SUCCESS,
            "",
            Behaviour.NONE,
            Effect.POSSIBLE,
            "Nothing went wrong.",
            "None is needed."),

    // 0x01xxxxxx: frames that a switch dropped.

    // 0x02xxxxxx: failures that the requester reports.

    SEGMENT_CLOSED(
            0x02010001,
            Status.LOCAL_ACCESS_ERROR,
            "A.2.2",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The local segment or its arena was closed while the request used it.",
            "Close a segment only after the completions of the work that uses it."),
    JETTY_CLOSED(
            0x02010002,
            Status.FLUSHED,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The Jetty or its context was closed with the request outstanding.",
            "Poll for the completions before closing."),
    JETTY_IN_RESET(
            0x02010003,
            Status.FLUSHED,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The Jetty was in the Reset state, or was put there with the work outstanding.",
            "Make it ready before posting."),
    JETTY_SUSPENDED(
            0x02010004,
            Status.FLUSHED,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.NONE_RETRY_SAFE,
            "An earlier request failed and suspended the Jetty before this one started.",
            "Deal with that failure, make the Jetty ready, and post this again."),
    JETTY_IN_ERROR(
            0x02010005,
            Status.FLUSHED,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The Jetty was in the Error state, or entered it with the work outstanding.",
            "Read the events for the fault, then reset the Jetty and make it ready."),
    JFC_OVERFLOW(
            0x02010006,
            Status.LOCAL_OPERATION_ERROR,
            "B.1.3",
            Behaviour.STOP_JETTY,
            Effect.POSSIBLE,
            "A completion came while its JFC was full. It was kept.",
            "Poll sooner or give the JFC more depth, then reset the Jetty and make it ready."),
    REMOTE_ABORT(
            0x02020001,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The target refused the request: a wrong token, a missing right, a closed segment or"
                    + " Jetty, or a receive buffer that is too small.",
            "Read the target's events, which name the check that failed."),
    REMOTE_UNSUPPORTED(
            0x02020002,
            Status.REMOTE_UNSUPPORTED_REQUEST,
            "A.3.1",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The target does not support the request, or found it malformed.",
            "Read the target's events, and compare the two sides' versions."),
    RECEIVER_NOT_READY(
            0x02020003,
            Status.RNR_RETRIES_EXCEEDED,
            "A.4",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE_RETRY_SAFE,
            "The target Jetty had no receive buffer, or its segment was paged out, at every retry.",
            "Post receives earlier at the target, or raise the receiver timeout or the retry"
                    + " limit."),
    RESPONSE_POISONED(
            0x02020004,
            Status.REMOTE_POISON,
            "A.3.3",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE_RETRY_SAFE,
            "The target's segment was closed while it was being read.",
            "Import the segment again once the target has published it."),
    RESPONSE_LENGTH_MISMATCH(
            0x02020005,
            Status.REMOTE_RESPONSE_LENGTH_ERROR,
            "A.2.3",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE_RETRY_SAFE,
            "A response did not hold the bytes asked for.",
            "Report a fault in the peer's implementation."),
    RESPONSE_INVALID(
            0x02020006,
            Status.REMOTE_OPERATION_ERROR,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "A response came too early, or its opcode or status does not fit the request.",
            "Report a fault in the peer's implementation."),
    MESSAGE_UNANSWERED(
            0x02020007,
            Status.ACK_TIMEOUT,
            "A.5",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "A peer that is alive left a message unanswered, as its Jetty does in Reset or Error.",
            "Make the peer's Jetty ready."),
    PEER_UNREACHABLE(
            0x02030001,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.NONE_RETRY_SAFE,
            "The link is up, but the peer answered no set-up message.",
            "Check that the peer runs with this CNA, and that the switches have routes both ways."),
    LINK_DOWN(
            0x02030002,
            Status.ACK_TIMEOUT,
            "B.2.1",
            Behaviour.FAIL_CHANNEL,
            Effect.POSSIBLE,
            "This endpoint's link stayed down.",
            "Check that the switch or endpoint at the link's other end runs, and that its listen"
                    + " and peer addresses mirror this endpoint's."),
    RETRIES_EXCEEDED(
            0x02030003,
            Status.ACK_TIMEOUT,
            "B.2.1",
            Behaviour.FAIL_CHANNEL,
            Effect.POSSIBLE,
            "The peer acknowledged nothing for the whole peer timeout.",
            "Check that the peer runs and polls, and look at the switches' drop counters."),
    RESPONSE_TIMEOUT(
            0x02030004,
            Status.ACK_TIMEOUT,
            "A.5",
            Behaviour.FAIL_CHANNEL,
            Effect.POSSIBLE,
            "The peer owed a response or the rest of a message, and sent nothing for the whole peer"
                    + " timeout.",
            "Check that the peer runs and polls, and that its Jetty is ready."),
    PEER_RESTARTED(
            0x02030005,
            Status.CONNECTION_RESET,
            "",
            Behaviour.FAIL_CHANNEL,
            Effect.POSSIBLE,
            "The peer has restarted since its segment or Jetty was imported.",
            "Import it again."),
    CHANNEL_RESET(
            0x02030006,
            Status.CONNECTION_RESET,
            "",
            Behaviour.FAIL_CHANNEL,
            Effect.POSSIBLE,
            "The peer closed its context, or gave up on this endpoint.",
            "If the peer still runs, post again: a new channel is set up."),
    NAME_NOT_PUBLISHED(
            0x02040001,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.NONE_RETRY_SAFE,
            "The peer answered, but has published nothing of this kind under this name.",
            "Check the name, or wait longer for the peer to publish it."),

    // 0x03xxxxxx: why a responder refused a request.

    TOKEN_ID_UNKNOWN(
            0x03010001,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "No open segment has this TokenID.",
            "Keep the segment and its arena open while peers use it."),
    ADDRESS_OUT_OF_RANGE(
            0x03010002,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The range does not lie within the segment.",
            "Correct the requester's address or length."),
    TOKEN_VALUE_MISSING(
            0x03010003,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The request carried no token.",
            "Make the requester send the token."),
    TOKEN_VALUE_MISMATCH(
            0x03010004,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The request's token is not the segment's.",
            "Import the segment with the token that it was registered with."),
    WRITE_NOT_PERMITTED(
            0x03010005,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The segment does not allow remote writes.",
            "Register it with write access."),
    READ_NOT_PERMITTED(
            0x03010006,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The segment does not allow remote reads.",
            "Register it with read access."),
    TARGET_SEGMENT_CLOSED(
            0x03010007,
            Status.LOCAL_ACCESS_ERROR,
            "A.2.2",
            Behaviour.REFUSE,
            Effect.POSSIBLE,
            "The segment or its arena was closed while a peer was using it.",
            "Keep it open until the peers have finished and its receives have completed."),
    ATOMIC_NOT_PERMITTED(
            0x03010008,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The segment does not allow remote atomics.",
            "Register it with atomic access."),

    PAGE_NOT_PRESENT(
            0x03010009,
            Status.RNR_RETRIES_EXCEEDED,
            "",
            Behaviour.RETRY,
            Effect.NONE_RETRY_SAFE,
            "The segment is paged out.",
            "Page it in. Bypass cannot be asked to come again, and fails."),
    TOKEN_REVOKED(
            0x0301000A,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The owner has revoked the token of the segment or the Jetty.",
            "Ask the owner for a new one."),
    TOKEN_ID_EXCLUSIVE(
            0x0301000B,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The TokenID is for exclusive access, and the request had no E bit.",
            "Post it with the EXCLUSIVE flag."),
    SEGMENT_EXCLUSIVE(
            0x0301000C,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The segment is for exclusive access, and the request had no E bit.",
            "Post it with the EXCLUSIVE flag."),
    PAGE_READ_ONLY(
            0x0301000D,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The owner has made a page of the range read-only.",
            "Wait until it is writable again."),
    PAGE_FAULT_UNRESOLVED(
            0x0301000E,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The segment's page-fault handler threw an exception.",
            "Read the target's log."),
    MEDIUM_FAILED(
            0x0301000F,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.POSSIBLE,
            "A change to a durable segment could not be written to its file.",
            "Check the target's disk."),

    JETTY_UNKNOWN(
            0x03020001,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "No open Jetty has this id.",
            "Keep the Jetty open while peers send to it."),
    JETTY_TOKEN_MISMATCH(
            0x03020002,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The message's token is not the Jetty's.",
            "Import the Jetty with the token that it was created with."),
    RECEIVE_BUFFER_TOO_SMALL(
            0x03020003,
            Status.LOCAL_LENGTH_ERROR,
            "A.2.1",
            Behaviour.REFUSE,
            Effect.POSSIBLE,
            "The message is longer than the receive buffer that it took.",
            "Post buffers as long as the longest message."),
    MESSAGE_ABANDONED(
            0x03020004,
            Status.REMOTE_OPERATION_ERROR,
            "",
            Behaviour.REFUSE,
            Effect.POSSIBLE,
            "The sender's channel ended in the middle of the message.",
            "Discard the part received and post the buffer again."),
    NO_RECEIVE_BUFFER(
            0x03020005,
            Status.RNR_RETRIES_EXCEEDED,
            "",
            Behaviour.RETRY,
            Effect.NONE_RETRY_SAFE,
            "The Jetty had no receive buffer for a message.",
            "Post receives earlier."),

    JETTY_PARTITION_MISMATCH(
            0x03020006,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The message came in a network partition that is not the Jetty's.",
            "Give both Jetties the same partition."),
    JETTY_BOUND_ELSEWHERE(
            0x03020007,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE,
            "The Jetty is bound to another one than the sender.",
            "Send from the Jetty that it is bound to, or unbind it."),
    JETTY_NOT_READY(
            0x03020008,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "A message came for a Jetty or a JFR in the Reset or the Error state.",
            "Make it ready before peers send to it."),

    REQUEST_UNSUPPORTED(
            0x03030001,
            Status.REMOTE_UNSUPPORTED_REQUEST,
            "A.3.1",
            Behaviour.REFUSE,
            Effect.NONE,
            "The request has an opcode, a version or a field value that this endpoint does not"
                    + " support.",
            "Use only what the service mode allows."),
    REQUEST_MALFORMED(
            0x03030002,
            Status.REMOTE_UNSUPPORTED_REQUEST,
            "A.3.1",
            Behaviour.REFUSE,
            Effect.POSSIBLE,
            "The request's packets disagree with each other, with their length or with the MTU.",
            "Report a fault in the requester's implementation."),
    REQUEST_POISONED(
            0x03030003,
            Status.LOCAL_POISON,
            "A.2.4",
            Behaviour.REFUSE,
            Effect.POSSIBLE,
            "The requester marked its data as bad: its segment or Jetty closed, or it gave up"
                    + " waiting for a receive buffer.",
            "Look at the requester's completion."),

    REQUEST_MISALIGNED(
            0x03030004,
            Status.REMOTE_UNSUPPORTED_REQUEST,
            "A.3.1",
            Behaviour.REFUSE,
            Effect.NONE,
            "The address of an atomic or a notification is not a multiple of its size.",
            "Align it."),

    SEQUENCE_CONTEXT_UNKNOWN(
            0x03030005,
            Status.REMOTE_ACCESS_ABORT,
            "A.3.2",
            Behaviour.REFUSE,
            Effect.NONE_RETRY_SAFE,
            "The request names a sequence context that its sender does not hold here.",
            "None is needed after a restart: the requester asks for another."),

    OUT_OF_TURN(
            0x03030006,
            Status.RNR_RETRIES_EXCEEDED,
            "",
            Behaviour.RETRY,
            Effect.NONE_RETRY_SAFE,
            "The request must follow one that has to come again, or there was no room to keep it"
                    + " until its turn.",
            "None is needed."),

    // 0x04xxxxxx: frames that an endpoint dropped.

    FRAME_MALFORMED(
            0x04000001,
            Status.DROPPED,
            "C.24",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame is too short or too long for its headers, or holds a reserved value.",
            "Report a fault in the sender's implementation."),
    FRAME_UNSUPPORTED(
            0x04000002,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame has a format or a version that this endpoint does not support.",
            "Send UB transactions without encryption, from a compatible version."),
    ICRC_MISMATCH(
            0x04000003,
            Status.DROPPED,
            "C.28",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame changed on its way.",
            "Look for faulty memory or a faulty switch on the path."),
    WRONG_DESTINATION(
            0x04000004,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame is for another CNA.",
            "Correct the switch's routes, or this endpoint's CNA."),
    CHANNEL_UNKNOWN(
            0x04000005,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The packet belongs to no current channel, as is usual just after a restart.",
            "None is needed: the sender is told."),
    PSN_INVALID(
            0x04000006,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The PSN lies far ahead of the window, or acknowledges a packet never sent.",
            "Report a fault in the sender's implementation."),
    TPMSN_MISMATCH(
            0x04000007,
            Status.DROPPED,
            "B.2.3",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The PSN is the next one, but the TPMSN is not.",
            "Report a fault in the sender's implementation."),
    RESPONSE_UNEXPECTED(
            0x04000008,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The response matches no request, as is usual just after a Jetty closes.",
            "None is needed."),
    RESPONSE_QUEUE_FULL(
            0x04000009,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The peer has left 4,096 responses waiting, or all peers together 262,144.",
            "None is needed: the peer sends the packet again."),
    TP_OPCODE_UNEXPECTED(
            0x0400000B,
            Status.DROPPED,
            "B.2.2",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "A packet of a channel has a reserved TPOpcode.",
            "Report a fault in the sender's implementation."),

    NPI_MISMATCH(
            0x0400000C,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is of a network partition that this endpoint is not in, or both have low"
                    + " privilege.",
            "Give both endpoints a partition in common."),

    UPI_MISMATCH(
            0x0400000D,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The sender's Entity is in another partition.",
            "Give both contexts the same partition."),

    EID_UNKNOWN(
            0x0400000E,
            Status.DROPPED,
            "B.3",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is for an Entity that this endpoint does not have.",
            "Address it to the endpoint's Primary CNA, which is its EID."),

    MESSAGE_DROPPED(
            0x0400000F,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The target was not ready for a request that asks for no answer.",
            "Post receives earlier, or use a mode with acknowledgements."),

    LINK_PROTOCOL_ERROR(
            0x04010001,
            Status.CONNECTION_RESET,
            "C.21",
            Behaviour.RESTART_LINK,
            Effect.POSSIBLE,
            "The link's other end broke its protocol, or sent or granted more than its credit"
                    + " (C.29, C.30).",
            "Report a fault in that end's implementation."),

    LINK_RETRY_FAILED(
            0x04010002,
            Status.ACK_TIMEOUT,
            "C.22",
            Behaviour.RESTART_LINK,
            Effect.POSSIBLE,
            "The link's other end fell silent, or large datagrams no longer reach it.",
            "Check that it runs, and the network between."),

    PEER_LIMIT_REACHED(
            0x0400000A,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "A new peer called while 4,096 others were busy.",
            "Spread the peers over more endpoints.");

    /** Who notices a fault. */
    public enum Detector {
        /** The endpoint that posted the request. */
        REQUESTER,
        /** The endpoint that a request was sent to. */
        RESPONDER,
        /** The endpoint that a frame arrived at. */
        RECEIVER,
        /** A switch on the way. */
        SWITCH
    }

    /** What the side that notices a fault does about it. */
    public enum Behaviour {
        /** Nothing. */
        NONE,
        /** The request fails, and the Jetty follows its exception mode. */
        FAIL_REQUEST,
        /** An event is raised, and the Jetty enters the Error state. */
        STOP_JETTY,
        /** All work outstanding to the peer fails; the next request sets up a new channel. */
        FAIL_CHANNEL,
        /** The request is refused and an event is raised; a receive that it took fails. */
        REFUSE,
        /** The frame is dropped and counted. */
        DROP,

        /** The request is counted, and its sender is told to send it again after a wait. */
        RETRY,

        /** An event is raised and the link starts anew. RTP repairs what was lost. */
        RESTART_LINK
    }

    private enum Effect {
        NONE,
        NONE_RETRY_SAFE,
        POSSIBLE,
        POSSIBLE_RETRY_SAFE
    }

    private final int code;
    private final Status status;
    private final String ubClass;
    private final Detector detector;
    private final Behaviour behaviour;
    private final Effect effect;
    private final String cause;
    private final String remedy;

    Syndrome(
            int code,
            Status status,
            String ubClass,
            Behaviour behaviour,
            Effect effect,
            String cause,
            String remedy) {
        this.code = code;
        this.status = status;
        this.ubClass = ubClass;
        this.detector = detectorOf(code);
        this.behaviour = behaviour;
        this.effect = effect;
        this.cause = cause;
        this.remedy = remedy;
    }

    private static Detector detectorOf(int code) {
        return switch (code >>> 24) {
            case 0x00, 0x02 -> Detector.REQUESTER;
            case 0x01 -> Detector.SWITCH;
            case 0x03 -> Detector.RESPONDER;
            case 0x04 -> Detector.RECEIVER;
            default -> throw new AssertionError("no detector for " + Integer.toHexString(code));
        };
    }

    /** The entry with this code, if there is one. */
    public static Optional<Syndrome> ofCode(int code) {
        return Arrays.stream(values()).filter(syndrome -> syndrome.code == code).findFirst();
    }

    /** The 32-bit code, whose top byte tells where it arises. */
    public int code() {
        return code;
    }

    /** The status that goes with it, which also gives the errno. */
    public Status status() {
        return status;
    }

    /** The error class of section 10.6.2 of the specification, such as "A.3.2", if it has one. */
    public Optional<String> ubClass() {
        return ubClass.isEmpty() ? Optional.empty() : Optional.of(ubClass);
    }

    /** Who notices it. */
    public Detector detectedBy() {
        return detector;
    }

    /** What that side then does. */
    public Behaviour behaviour() {
        return behaviour;
    }

    /** Whether some or all of the operation may have been carried out. */
    public boolean mayHaveTakenEffect() {
        return effect == Effect.POSSIBLE || effect == Effect.POSSIBLE_RETRY_SAFE;
    }

    /** Whether repeating the operation unchanged can succeed, and can do no harm. */
    public boolean isRetrySafe() {
        return effect == Effect.NONE_RETRY_SAFE || effect == Effect.POSSIBLE_RETRY_SAFE;
    }

    /** The likely cause, in a sentence. */
    public String cause() {
        return cause;
    }

    /** What to do about it, in a sentence. */
    public String remedy() {
        return remedy;
    }

    /** The name, code, cause and remedy on one line, for people. */
    public String describe() {
        return "%s (0x%08X): %s %s".formatted(name(), code, cause, remedy);
    }
}
