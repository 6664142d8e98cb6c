/* The way from a published item to a woken worker: the alarm of runtime/src/queues/queue.h, the unit's bit
 * and the sleep of runtime/src/execution/worker_pool.cpp.
 *
 * Every statement is one sequentially consistent access, as in the code. The producer is not a worker, so
 * only a wake-up can get its items read. When all is quiet, they must all have been.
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
byte spinners, sleepers, wakings;
bool asleep[WORKERS];

inline wake_if_needed()
{
    if
    :: sleepers > 0 ->
        if
        :: spinners == 0 ->
            wakings++;
            atomic { /* the futex wakes any one sleeper */
                if
                :: asleep[0] -> asleep[0] = false
                :: asleep[1] -> asleep[1] = false
                :: else
                fi
            }
        :: else
        fi
    :: else
    fi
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
    locked = false
}

active [WORKERS] proctype worker()
{
    byte seen;
    do
    :: scheduled -> take()
    :: else ->
        spinners++;
        if
        :: scheduled -> spinners--
        :: true -> /* the spin runs out, whatever has happened meanwhile */
            spinners--;
            seen = wakings;
            sleepers++;
            if
            :: FAULT != 2 && scheduled
            :: else ->
                asleep[_pid] = wakings == seen;
end:            !asleep[_pid]
            fi;
            seen = 0;
            sleepers--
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
