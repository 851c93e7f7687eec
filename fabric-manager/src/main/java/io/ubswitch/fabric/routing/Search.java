package io.ubswitch.fabric.routing;

/** An engine's way to find the next hops towards one destination at a time. */
interface Search {
    int UNUSED = 0;
    int BEST = 1;

    /** The goals are the destination if it relays, and otherwise its neighbours. */
    void towards(int[] goals);

    /** What it costs a node that is no goal to send by a neighbour that relays. */
    int cost(int node, int neighbour);
}
