/* The way from a published item to a woken worker: the alarm of runtime/src/queues/queue.h, the unit's bit
 * and the sleep of runtime/src/execution/worker_pool.cpp.
 *
 * Every statement is one sequentially consistent access, as in the code. The producer is not a worker, so
 * only a wake-up can get its items read. When all is quiet, they must all have been.
 *
 * The two workers share a neighbourhood or have one each. The waker looks through the neighbourhoods in turn.
 *
 * FAULT 1: a kernel does not look at the queue again after setting its alarm.
 * FAULT 2: a worker does not look at the bit again after counting itself as a sleeper.
 * FAULT 3: a worker clears the unit's bit after it has looked at the kernel, not before.
 */
#define ITEMS 2
#define WORKERS 2
#define NEVER 255

byte written, read;
byte alarm = NEVER;
bool scheduled = true, locked;
byte home[WORKERS], spinners[WORKERS], sleepers[WORKERS], wakings[WORKERS];
bool asleep[WORKERS];

inline wake_in(place)
{
    wakings[place]++;
    atomic { /* the futex wakes any one sleeper of the neighbourhood */
        if
        :: asleep[0] && home[0] == place -> asleep[0] = false
        :: asleep[1] && home[1] == place -> asleep[1] = false
        :: else
        fi
    }
}

inline wake_if_needed()
{
    byte place = 0;
    bool has_sleeper;
    do
    :: place == WORKERS -> break
    :: else ->
        has_sleeper = sleepers[place] > 0;
        if
        :: spinners[place] > 0 -> break
        :: else ->
            if
            :: has_sleeper -> wake_in(place); break
            :: else -> place++
            fi
        fi
    od;
    place = 0;
    has_sleeper = false
}

inline schedule()
{
    if
    :: !scheduled -> scheduled = true; wake_if_needed()
    :: else
    fi
}

inline take()
{
    atomic { !locked -> locked = true }
    if
    :: read + 1 < written -> read++; goto unlock /* a unit that has more work may stay scheduled */
    :: true
    fi;
    if
    :: FAULT != 3 -> scheduled = false
    :: else
    fi;
    do
    :: read < written -> read++
    :: else ->
        if
        :: read + 1 < alarm -> alarm = read + 1
        :: else
        fi;
        if
        :: FAULT != 1 && read < written
        :: else -> break
        fi
    od;
    if
    :: FAULT == 3 -> scheduled = false
    :: else
    fi;
unlock:
    locked = false
}

active [WORKERS] proctype worker()
{
    byte seen;
    if
    :: home[_pid] = 0
    :: home[_pid] = _pid
    fi;
    do
    :: scheduled -> take()
    :: else ->
        spinners[home[_pid]]++;
        if
        :: scheduled -> spinners[home[_pid]]--
        :: true -> /* the spin runs out, whatever has happened meanwhile */
            spinners[home[_pid]]--;
            seen = wakings[home[_pid]];
            sleepers[home[_pid]]++;
            if
            :: FAULT != 2 && scheduled
            :: else ->
                asleep[_pid] = wakings[home[_pid]] == seen;
end:            !asleep[_pid]
            fi;
            seen = 0;
            sleepers[home[_pid]]--
        fi
    od
}

active proctype producer()
{
    bool rings;
    do
    :: written < ITEMS ->
        written++;
        if
        :: written >= alarm ->
            atomic { rings = alarm != NEVER; alarm = NEVER }
            if
            :: rings -> schedule()
            :: else
            fi
        :: else
        fi
    :: else -> break
    od;
    timeout;
    assert(read == ITEMS)
}
