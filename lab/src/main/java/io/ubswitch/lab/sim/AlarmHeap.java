package io.ubswitch.lab.sim;

import static io.ubswitch.link.Link.NO_DEADLINE;

import java.util.Arrays;

/**
 * The alarms that are set, in a four-way heap. Those of one instant keep the order of their
 * setting.
 */
final class AlarmHeap {
    private static final int WAYS = 4;

    // Comparing reads only the first two arrays, not the alarms.
    private long[] times = new long[64];
    private long[] orders = new long[64];
    private Alarm[] alarms = new Alarm[64];
    private int size;
    private long setCount;

    /** How often an alarm was set. */
    long setCount() {
        return setCount;
    }

    long firstTimeNs() {
        return size == 0 ? NO_DEADLINE : times[0];
    }

    /** Does nothing to an alarm that is set for that time or earlier. */
    void setBy(Alarm alarm, long timeNs) {
        int place = alarm.place;
        if (place != Alarm.UNSET && alarm.timeNs <= timeNs) {
            return;
        }
        if (place == Alarm.UNSET) {
            place = size++;
            if (place == times.length) {
                times = Arrays.copyOf(times, 2 * place);
                orders = Arrays.copyOf(orders, 2 * place);
                alarms = Arrays.copyOf(alarms, 2 * place);
            }
        }
        for (int parent = (place - 1) / WAYS;
                place > 0 && times[parent] > timeNs;
                parent = (place - 1) / WAYS) {
            put(place, alarms[parent], times[parent], orders[parent]);
            place = parent;
        }
        alarm.timeNs = timeNs;
        put(place, alarm, timeNs, setCount++);
    }

    Alarm removeFirst() {
        Alarm first = alarms[0];
        int last = --size;
        int place = 0;
        for (int child = 1; child < last; child = WAYS * place + 1) {
            int least = child;
            for (int other = child + 1; other < Math.min(child + WAYS, last); other++) {
                least = isBefore(other, least) ? other : least;
            }
            if (isBefore(last, least)) {
                break;
            }
            put(place, alarms[least], times[least], orders[least]);
            place = least;
        }
        put(place, alarms[last], times[last], orders[last]);
        first.place = Alarm.UNSET;
        return first;
    }

    private boolean isBefore(int one, int other) {
        return times[one] < times[other]
                || (times[one] == times[other] && orders[one] < orders[other]);
    }

    private void put(int place, Alarm alarm, long timeNs, long order) {
        alarms[place] = alarm;
        times[place] = timeNs;
        orders[place] = order;
        alarm.place = place;
    }
}
