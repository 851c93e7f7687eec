package io.ubswitch.forwarding.queue;

import java.util.ArrayDeque;

/** One input's frames in a {@link LaneQueue}, and its place in that lane's ring. */
public final class InputQueue {
    /**
     * The queues that one thread's lanes share. There can be one for every input, lane and port,
     * which is far more than are ever used together, so beyond its first stock the pool grows.
     */
    public static final class Pool {
        private final PagePool pages;
        private final ArrayDeque<InputQueue> free = new ArrayDeque<>();

        public Pool(PagePool pages) {
            this.pages = pages;
        }

        public void stockUpTo(int stock) {
            while (free.size() < stock) {
                free.push(new InputQueue(pages));
            }
        }

        InputQueue take(int input, boolean isLossy) {
            InputQueue queue = free.isEmpty() ? new InputQueue(pages) : free.pop();
            queue.input = input;
            queue.isLossy = isLossy;
            return queue;
        }

        void giveBack(InputQueue queue) {
            queue.before.after = queue.after;
            queue.after.before = queue.before;
            queue.before = queue;
            queue.after = queue;
            free.push(queue);
        }
    }

    final FrameQueue frames;
    int input;
    boolean isLossy;
    int deficitBytes;
    InputQueue after = this;
    private InputQueue before = this;

    private InputQueue(PagePool pages) {
        frames = new FrameQueue(pages);
    }

    /** The port that its frames came in by. */
    public int input() {
        return input;
    }

    /** For reading the first frame; {@link LaneQueue} removes it. */
    public FrameQueue frames() {
        return frames;
    }

    void linkBefore(InputQueue other) {
        before = other.before;
        after = other;
        before.after = this;
        other.before = this;
    }
}
