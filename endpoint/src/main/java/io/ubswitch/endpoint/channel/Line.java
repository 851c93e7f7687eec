package io.ubswitch.endpoint.channel;

/** Carries messages to one member, once each and in order, or else reports that member as lost. */
interface Line {
    /** Opens lines. */
    interface Exchange {
        Line connect(Member member);

        /** Tries to tell someone who has no line that it is not a member. */
        void refuse(Member member, Ending reason);
    }

    void signal(Kind kind, long first, long second);

    /** Sends a slot that the caller keeps. */
    void lend(Kind kind, int slot, int length);

    /** Sends a slot, and gives it back to the pool once it has arrived or cannot. */
    void hand(Kind kind, int slot, int length);

    /** How many handed slots are under way. */
    int backlog();

    /** Abandons what is under way, and all that follows. */
    void close();
}
