/* The commit order of runtime/src/queues/port.cpp.
 *
 * Firings reserve on one output, fill their windows in any order, and commit without waiting. One may end
 * the kernel and drop its window, which voids what was reserved after it. The reader must see exactly the
 * items before that, each filled in, in reserve order.
 *
 * FAULT 1: a commit publishes up to its own end, not up to the oldest open reservation.
 * FAULT 2: a dropped window does not hold back the later ones.
 */
#define FIRINGS 3
#define SLOTS 3
#define NEVER 255

byte ring[SLOTS];
byte reserved, written, read;
byte start[FIRINGS] = NEVER; /* of each firing's open reservation */
byte void_from = NEVER;
byte dropped_at = NEVER;     /* what the reader is judged by */
byte retired;

inline commit(used)
{
    atomic { /* under the kernel's lock */
        if
        :: used < count -> dropped_at = (start[me] < dropped_at -> start[me] : dropped_at)
        :: else
        fi;
        if
        :: start[me] + count == reserved -> reserved = start[me] + used
        :: start[me] + count != reserved && used < count && FAULT != 2 ->
            void_from = (start[me] < void_from -> start[me] : void_from)
        :: else
        fi;
        byte frontier = NEVER;
        if
        :: FAULT == 1 -> frontier = start[me] + used
        :: else
        fi;
        start[me] = NEVER;
        for (i : 0 .. FIRINGS - 1) {
            frontier = (FAULT != 1 && start[i] < frontier -> start[i] : frontier)
        }
        if
        :: frontier == NEVER ->
            reserved = (void_from < reserved -> void_from : reserved);
            void_from = NEVER;
            frontier = reserved
        :: else -> frontier = (void_from < frontier -> void_from : frontier)
        fi;
        assert(frontier >= written);
        written = frontier
    }
}

active [FIRINGS] proctype firing()
{
    byte me = _pid, count, i;
    select (count : 1 .. 2);
    atomic {
        if
        :: dropped_at != NEVER -> goto refused
        :: dropped_at == NEVER && reserved + count <= read + SLOTS ->
            start[me] = reserved;
            reserved = reserved + count
        fi
    }
    if
    :: for (i : 0 .. count - 1) {
           ring[(start[me] + i) % SLOTS] = start[me] + i + 1
       }
       commit(count)
    :: commit(0)
    fi;
refused:
    retired++
}

active proctype reader()
{
    do
    :: read < written ->
        assert(ring[read % SLOTS] == read + 1 && read < dropped_at);
        read++
    :: retired == FIRINGS && read == written -> break
    od;
    assert(read == (dropped_at == NEVER -> reserved : dropped_at))
}
