package io.ubswitch.status;

import java.util.Arrays;
import java.util.Optional;

/**
 * The exact cause of a failure. This is the one catalogue behind completions, events, commands and
 * drops. A code is never reused; later versions may add entries. Each entry explains itself, in
 * {@link #cause} and {@link #remedy}.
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

    // 0x01xxxxxx: frames and datagrams that a switch dropped.

    DROP_MALFORMED(
            0x01000001,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is empty, disagrees with its PLENGTH, or has a broken network header.",
            "Give the sender's bytes to 'ubswitch decode', which names the fault."),
    DROP_RESERVED_CFG(
            0x01000002,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame has a CFG that the specification reserves.",
            "Correct the sender's LPH."),
    DROP_NO_ROUTE(
            0x01000003,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame's destination matches no route.",
            "Correct the destination, or add a route with 'ubswitch route add'."),
    DROP_TTL_EXPIRED(
            0x01000004,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is an IP packet with no hops left.",
            "Look for a routing loop with 'ubswitch traceroute', or raise the sender's TTL."),
    DROP_DETOUR_LIMIT(
            0x01000005,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame needed a sixteenth detour over a costlier port.",
            "Look for a loop among the costlier routes, or send by shortest paths only."),
    DROP_NPI_DENIED(
            0x01000006,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is of a network partition that the port's 'npi' does not allow.",
            "Add the partition to the port's 'npi', or send in one that it has."),
    DROP_MGMT_DENIED(
            0x01000007,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame has the Mgmt bit, and the port is not trusted.",
            "Set 'trusted' on the port if its neighbour may manage the fabric."),
    DROP_NOT_IP(
            0x01000008,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is not a whole IP packet, as a CNA frame is not, and would leave by a tun or"
                    + " uboe port.",
            "Route only IP prefixes to such a port."),
    DROP_NOT_UB(
            0x01000009,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "An IP packet other than UB transport came to, or would leave by, a uboe port.",
            "Carry other IP traffic over a tun port."),
    DROP_TOO_LARGE(
            0x0100000A,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame is an IP packet of more than 10,136 bytes, or exceeds the 'mtu' of the uboe"
                    + " port that it would leave by.",
            "Lower the sender's MTU, or raise the port's."),
    DROP_LINK_DOWN(
            0x0100000B,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "All ports of the frame's route are down, or it was queued on one that went down and"
                    + " has no other.",
            "Find the port with 'ubswitch port list', and check that its neighbour runs."),
    DROP_QUEUE_FULL(
            0x0100000C,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame found its VL at the port's 'queue-limit'.",
            "Slow the senders, raise the limit, or use links with credits."),
    DROP_QUEUE_TIMEOUT(
            0x0100000D,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame was in a VL queue that went unserved for 'queue-timeout'.",
            "Look for a neighbour that has stopped reading, or for a credit loop in the routes."),
    DROP_SEND_FAILED(
            0x0100000E,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The kernel refused to send the frame.",
            "Check the host's network and firewall on the way to the port's 'peer'."),
    DROP_INJECTED(
            0x0100000F,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The frame was lost on purpose, by the port's 'faults'.",
            "End that with 'ubswitch fault clear'."),
    DROP_LANE_LIMIT(
            0x01000010,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The frame had to move to the next lane to rule out deadlock, and the link has no"
                    + " higher one.",
            "Send on a lower lane; 'ubswitch fabric check' says how many must stay free."),

    DATAGRAM_STRANGER(
            0x01010001,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The datagram did not come from the port's 'peer'.",
            "Make 'peer' the address that the neighbour listens on."),
    DATAGRAM_WRONG_VERSION(
            0x01010002,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The datagram is of another version of the link protocol.",
            "Run compatible versions at both ends, and give both the same port type."),
    DATAGRAM_WRONG_SESSION(
            0x01010003,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The datagram belongs to no current session, as is usual just after a restart.",
            "None is needed unless the count keeps rising."),
    DATAGRAM_WRONG_KEY(
            0x01010004,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The datagram is sealed with another key or was altered, or only one end has a key.",
            "Give both ends the same key file."),
    DATAGRAM_REPLAYED(
            0x01010005,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The datagram is genuine, but has been seen before.",
            "Look for something between the two ends that repeats datagrams."),
    DATAGRAM_UNUSABLE_OFFER(
            0x01010006,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE,
            "The datagram is a hello whose offer gives no workable link.",
            "Compare the link settings of the two ends."),
    DATAGRAM_OVERRUN(
            0x01010007,
            Status.DROPPED,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The kernel dropped the datagram for want of socket buffer, or of room in a TUN"
                    + " device's queue.",
            "Raise net.core.rmem_max, slow the sender, or give the switch a CPU of its own."),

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
    LEASE_EXPIRED(
            0x02080001,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The lease on shared or borrowed memory ended, and stores not written back are lost.",
            "Check the Home and the path to it, then join or borrow again."),
    MEMORY_RECALLED(
            0x02080002,
            Status.CONNECTION_RESET,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The Home took its memory back. Earlier stores are written back to it.",
            "Join or borrow again once the Home offers the memory."),
    MEMORY_UNAVAILABLE(
            0x02080003,
            Status.REMOTE_ACCESS_ABORT,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.NONE_RETRY_SAFE,
            "The memory is lent to another, is recalled, or has all the holders it can have.",
            "Wait longer for it."),
    MEMORY_CHANNEL_FULL(
            0x02090001,
            Status.REMOTE_ACCESS_ABORT,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.NONE_RETRY_SAFE,
            "The Memory Channel has 16 members already.",
            "Join once a member has left, or use another channel."),
    MEMORY_CHANNEL_MISMATCH(
            0x02090002,
            Status.REMOTE_ACCESS_ABORT,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.NONE,
            "The Memory Channel's members have another order, majority rule or timeout.",
            "Give every member the same settings."),
    MEMBER_EXPELLED(
            0x02090003,
            Status.CONNECTION_RESET,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "The other members of the Memory Channel took this one for dead.",
            "Join again. If it only paused, give all members a longer timeout."),
    MAJORITY_LOST(
            0x02090004,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_REQUEST,
            Effect.POSSIBLE,
            "This member can no longer reach a majority of its Memory Channel.",
            "Check the other members and the paths to them, then join or create it again."),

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
            "The segment or its arena was closed, or its file was cut short or ran out of disk,"
                    + " while a peer was using it.",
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
            "Spread the peers over more endpoints."),

    // 0x05xxxxxx: failures of commands. First the daemon's, then any command's, then a host's.

    COMMAND_MALFORMED(
            0x05010001,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The request is not one JSON object, or a member is missing or of the wrong type.",
            "Correct it as the message says."),
    COMMAND_UNKNOWN(
            0x05010002,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The daemon has no such command, or the command takes no such key.",
            "Check the spelling, and use the ubswitch that came with the daemon."),
    COMMAND_VERSION_MISMATCH(
            0x05010003,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The request is of another version of the control protocol.",
            "Use the ubswitch that came with the daemon."),
    COMMAND_TOO_LONG(
            0x05010004,
            Status.LIMIT_EXCEEDED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The request is longer than 128 MiB, or too large for the daemon's heap.",
            "Split it into several."),
    VALUE_INVALID(
            0x05010005,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "A value is out of range, is of the wrong form, or conflicts with another.",
            "Correct it as the message says."),
    PORT_UNKNOWN(
            0x05010006,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The switch has no port of this name.",
            "Take a name from 'ubswitch port list'."),
    ROUTE_UNKNOWN(
            0x05010007,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "There is no such route to delete, or it does not use this port.",
            "Take the destination and its ports from 'ubswitch route list'."),
    ROUTE_LIMIT_REACHED(
            0x05010008,
            Status.LIMIT_EXCEEDED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The switch has as many routes as it can hold.",
            "Delete some, or use prefixes."),
    JOURNAL_FAILED(
            0x05010009,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE_RETRY_SAFE,
            "The change could not be made durable. It is not in force, but a restart may find it"
                    + " stored.",
            "Make room in the 'state-dir', or repair its disk, and repeat the command."),
    DAEMON_BUSY(
            0x0501000A,
            Status.BUSY,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "The daemon is serving its limit of clients, or of pings and traceroutes.",
            "End one of them, or try again."),
    SWITCH_CNA_MISSING(
            0x0501000B,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The switch has no CNA to send from.",
            "Set 'cna' in its config, or give a traceroute --from."),
    ALREADY_THERE(
            0x0501000C,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The port, route or member of a partition that was to be added exists.",
            "Add --may-exist if that is no mistake."),
    PORT_IN_USE(
            0x0501000D,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "Routes use the port that was to be deleted.",
            "Change those routes first, or add --with-routes."),
    PARTITION_UNKNOWN(
            0x0501000E,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The port is not in the partition that it was to leave.",
            "Take the members from 'ubswitch partition list'."),

    COMMAND_FAILED(
            0x05020001,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "The command failed for a reason that has no entry of its own.",
            "Read its message."),
    USAGE_INVALID(
            0x05020002,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The command line has an unknown word or a wrong value, or lacks something.",
            "Read the command's --help."),
    DAEMON_NOT_RUNNING(
            0x05020003,
            Status.UNAVAILABLE,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "No daemon listens in the run-dir.",
            "Start ubswitchd, or give its run-dir with --run-dir."),
    DAEMON_AMBIGUOUS(
            0x05020004,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "Several daemons run, and the command names none.",
            "Choose one with --run-dir."),
    DAEMON_DENIED(
            0x05020005,
            Status.PERMISSION_DENIED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "This user cannot open the control socket.",
            "Run as the daemon's user, or join the group of its run-dir."),
    DAEMON_SILENT(
            0x05020006,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "The daemon closed the connection, or did not answer in time.",
            "Read its log, and see whether the change was made before you repeat it."),
    DAEMON_NOT_UNDERSTOOD(
            0x05020007,
            Status.REMOTE_OPERATION_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "The daemon's reply is not of the form that this command knows.",
            "Use the ubswitch that came with the daemon."),
    CONFIG_INVALID(
            0x05020008,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The config file cannot be read, or has faults.",
            "Correct the lines that are listed."),
    OUTPUT_FAILED(
            0x05020009,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "The command's output could not be written in full.",
            "Check the path and its permissions, and make room on the disk."),
    PROBE_UNANSWERED(
            0x0502000A,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "A ping or a traceroute got no answer.",
            "Check that the destination runs, and that each switch on the way has routes both"
                    + " ways."),
    ROUTING_LOOP(
            0x0502000B,
            Status.DROPPED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "A traced flow leaves by the same port twice.",
            "Correct the routes of the switches in the loop."),
    TRACE_TOO_LONG(
            0x0502000C,
            Status.LIMIT_EXCEEDED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The path has more hops than a trace follows.",
            "Trace the rest from a switch further on."),
    SYNDROME_UNKNOWN(
            0x0502000D,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The catalogue has no such code or name.",
            "List it with 'ubswitch explain'; a later version may know the code."),
    BATCH_INVALID(
            0x0502000E,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "Some lines of a batch are not commands that make a change.",
            "Correct the lines that the message lists."),
    DRAIN_TIMEOUT(
            0x0502000F,
            Status.BUSY,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE_RETRY_SAFE,
            "The port is out of service, but its queues were not empty in time.",
            "Run the command again to wait longer; 'ubswitch stats' shows what is queued."),
    FABRIC_UNSOUND(
            0x05020020,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The fabric's routes strand frames, loop, or can deadlock.",
            "Mend the routes that the check prints, or let a routing engine make them."),
    LAB_NOT_FOUND(
            0x05020030,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "No lab of that name is up.",
            "See 'ubswitch lab status', or start one with 'ubswitch lab up'."),
    LAB_AMBIGUOUS(
            0x05020031,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "Several labs are up, and the command names none.",
            "Name one."),
    LAB_EXISTS(
            0x05020032,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "A lab of that name is up already.",
            "End it with 'ubswitch lab down', or give another --name."),
    LAB_START_FAILED(
            0x05020033,
            Status.UNAVAILABLE,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "A lab's switches did not start, link up or get their routes.",
            "Mend what the message names; nothing of the lab is left."),
    LAB_STATE_UNUSABLE(
            0x05020034,
            Status.INVALID_ARGUMENT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The labs' directory is not private, or a lab's state file cannot be read.",
            "Set UBSWITCH_LAB_DIR to a directory of your own, or do as the message says."),
    LAB_TASK_FAILED(
            0x05020038,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "A lab's task had no route, lost packets for good, or delivered wrong data.",
            "Read the task's error and the drops in the result; check routes, events and faults."),
    LAB_DEADLOCKED(
            0x05020039,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "Ports of a lab wait for each other's credit in a cycle, so its run cannot go on.",
            "Use routes that are free of deadlock, as with --routing layered, and no detours."),

    ATTACH_FAILED(
            0x05030001,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The command's endpoint could not open its socket or its key file.",
            "Check the addresses and the file. Commands that run at once need a switch port each."),
    INPUT_FAILED(
            0x05030002,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "A local file or standard input could not be read, or changed while it was being sent.",
            "Check the path and its permissions, and leave the file alone meanwhile."),
    STORAGE_UNAVAILABLE(
            0x05030003,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The host could not open the file to serve, or get the room for its segment.",
            "Check the path and its permissions, make room, or ask for a smaller --size."),
    SEGMENT_TOO_SMALL(
            0x05030004,
            Status.LIMIT_EXCEEDED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The range goes past the end of the host's segment.",
            "Lower the offset or the length, or start the host with a larger --size."),
    DATA_TOO_LONG(
            0x05030005,
            Status.LIMIT_EXCEEDED,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "A message is longer than a host echoes, or a read is too long to print as JSON.",
            "Move large data with 'ubswitch copy', or 'ubswitch read --output'."),
    VERIFICATION_FAILED(
            0x05030006,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "What came back differs from what was sent.",
            "See that nobody else writes to the range or the file, and repeat the command."),
    ECHO_MISSING(
            0x05030007,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.POSSIBLE,
            "The host took the message, but no echo came in time.",
            "Read the host's log, or raise --timeout."),
    ECHO_BACKLOG(
            0x05030008,
            Status.BUSY,
            "",
            Behaviour.DROP,
            Effect.NONE_RETRY_SAFE,
            "The host dropped an echo, since that peer has not taken 256 earlier ones.",
            "Post a receive before each message."),
    HOST_NOT_FOUND(
            0x05030009,
            Status.UNAVAILABLE,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "The command's link did not come up, or no host answered at that CNA.",
            "Check that the switch and the host run, that --listen and --via mirror a port, that"
                    + " the keys agree, and that there are routes both ways."),
    ENDPOINT_NOT_FOUND(
            0x0503000A,
            Status.UNAVAILABLE,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "No running endpoint of that name allows inspection in that directory.",
            "Start its program with UBSWITCH_INSPECT=1, and run the command as the same user."),
    ENDPOINT_SILENT(
            0x0503000B,
            Status.ACK_TIMEOUT,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "The endpoint runs, but gave no report that this command could read.",
            "Run as its user, and see whether its process is stopped or stuck."),

    MANAGER_STATE_UNUSABLE(
            0x05060001,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The fabric manager's state file is in use, damaged or unreadable. It has been left as"
                    + " it is.",
            "Stop the other manager, mend the file or move it away, or name another with"
                    + " --state-file."),

    COMMIT_UNKNOWN(
            0x05070001,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "History has no such commit, or has it no longer.",
            "Take a number from 'ubswitch config history'."),
    COMMIT_UNCONFIRMED(
            0x05070002,
            Status.BUSY,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "An earlier commit waits for confirmation.",
            "Confirm it, roll it back, or join it with --confirm-within."),
    NOTHING_TO_CONFIRM(
            0x05070003,
            Status.NOT_FOUND,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "No commit waits for confirmation; its time may have run out.",
            "Look for its rollback in 'ubswitch config history', and make the change again."),
    PORT_UNAVAILABLE(
            0x05070004,
            Status.UNAVAILABLE,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "A port's address, device or key file cannot be opened.",
            "Free it, or give the port another."),
    START_FAILED(
            0x05070005,
            Status.UNAVAILABLE,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "The daemon cannot have a port, a CPU or an address that its config names.",
            "Free it, or change the config as the message says."),
    DIRECTORY_IN_USE(
            0x05070006,
            Status.BUSY,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "Another daemon runs in this 'run-dir' or 'state-dir'.",
            "Stop that one, or give each its own directories."),
    DIRECTORY_UNUSABLE(
            0x05070007,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE_RETRY_SAFE,
            "The daemon cannot make or write its 'run-dir' or 'state-dir'.",
            "Name a local directory that its user can write."),
    JOURNAL_UNUSABLE(
            0x05070008,
            Status.IO_ERROR,
            "",
            Behaviour.FAIL_COMMAND,
            Effect.NONE,
            "The journal is damaged, unreadable or of a newer format. It has been left as it is.",
            "Restore it from a backup, or move it away to start from the config file alone.");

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
        this.detector = Detector.of(code);
        this.behaviour = behaviour;
        this.effect = effect;
        this.cause = cause;
        this.remedy = remedy;
    }

    /** The entry with this code, if there is one. */
    public static Optional<Syndrome> ofCode(int code) {
        return Arrays.stream(values()).filter(syndrome -> syndrome.code == code).findFirst();
    }

    /** The 32-bit code, whose top byte tells where it arises. */
    public int code() {
        return code;
    }

    /** The code as people see it, such as {@code 0x03010004}. */
    public String codeText() {
        return "0x%08X".formatted(code);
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
        return "%s (%s): %s %s".formatted(name(), codeText(), cause, remedy);
    }
}
