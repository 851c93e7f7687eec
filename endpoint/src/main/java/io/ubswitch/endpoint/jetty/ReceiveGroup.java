package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.memory.Tokens;
import io.ubswitch.endpoint.service.GroupPolicy;
import java.util.List;

/** A Jetty group (section 8.2.2.2): one id, and a policy that picks a member for each message. */
public final class ReceiveGroup {
    private final int id;
    private final Tokens tokens;
    private final GroupPolicy policy;
    private final List<WorkQueues> members;
    private int latest = -1;

    public ReceiveGroup(int id, int token, GroupPolicy policy, List<WorkQueues> members) {
        this.id = id;
        this.policy = policy;
        this.members = List.copyOf(members);
        tokens = new Tokens(token);
    }

    public int id() {
        return id;
    }

    public GroupPolicy policy() {
        return policy;
    }

    public List<WorkQueues> members() {
        return members;
    }

    public Tokens tokens() {
        return tokens;
    }

    /** Members that take no messages are passed over while there is one that does. */
    public WorkQueues choose(int hint) {
        int start = policy == GroupPolicy.HASH ? hint : latest + 1;
        int best = start % members.size();
        for (int step = 1; step < members.size(); step++) {
            int next = (start + step) % members.size();
            best = merit(members.get(next)) > merit(members.get(best)) ? next : best;
        }
        latest = best;
        return members.get(best);
    }

    private int merit(WorkQueues member) {
        if (!member.takesMessages()) {
            return -1;
        }
        return policy == GroupPolicy.DEPTH ? member.receives().size() : 0;
    }
}
