/* The ticket turn of runtime/src/execution/reserver.cpp.
 *
 * A firing takes its ticket by joining the list at every linked port. At each it reserves when it stands
 * at the front, gives up its place early, or leaves it when it returns. A firing that must wait switches
 * off its stack before it is published as parked, and the turn may pass in between. Reserves must come in
 * ticket order, and no firing may stay parked.
 *
 * FAULT 1: nobody looks at a firing again once it has been published as parked.
 * FAULT 2: a firing that gives up its place early hands the turn to the one behind it.
 */
#define FIRINGS 3
#define PORTS 2

byte tickets;
byte line[PORTS];        /* bit t: ticket t stands in line */
byte last_served[PORTS]; /* 1 + the ticket */
byte awaited[FIRINGS];   /* by ticket: 1 + the port */
bool parked[FIRINGS];
bool scheduled;

#define before(t) ((1 << (t)) - 1)
#define has_turn(t, port) ((line[port] & before(t)) == 0)
#define resumable(t) (parked[t] && has_turn(t, awaited[t] - 1))

inline pass_turn(port)
{
    bool had_turn = has_turn(ticket, port);
    line[port] = line[port] & ~(FAULT == 2 -> before(ticket + 1) : 1 << ticket);
    for (other : 0 .. FIRINGS - 1) {
        if
        :: had_turn && awaited[other] == port + 1 && has_turn(other, port) -> scheduled = true
        :: else
        fi
    }
}

active [FIRINGS] proctype firing()
{
    byte ticket, port, other;
    atomic { /* each atomic block is a hold of the kernel's lock */
        ticket = tickets;
        tickets++;
        for (port : 0 .. PORTS - 1) {
            line[port] = line[port] | 1 << ticket
        }
    }
    for (port : 0 .. PORTS - 1) {
        if
        :: skip /* left for the end of the firing */
        :: atomic { pass_turn(port) } /* danbi_consume_ticket */
        :: true ->
reserve:    atomic {
                awaited[ticket] = 0;
                if
                :: has_turn(ticket, port) ->
                    assert(last_served[port] <= ticket);
                    last_served[port] = ticket + 1;
                    pass_turn(port);
                    goto reserved
                :: else -> awaited[ticket] = port + 1
                fi
            }
            atomic { /* the worker, after the switch */
                parked[ticket] = true;
                scheduled = scheduled || (FAULT != 1 && resumable(ticket))
            }
            !parked[ticket];
            goto reserve;
reserved:   skip
        fi
    }
    atomic {
        for (port : 0 .. PORTS - 1) {
            if
            :: line[port] & 1 << ticket -> pass_turn(port)
            :: else
            fi
        }
    }
}

active proctype worker()
{
    byte t;
    bool took;
end:
    do
    :: atomic {
            scheduled ->
            scheduled = false;
            took = false;
            for (t : 0 .. FIRINGS - 1) {
                if
                :: resumable(t) && took -> scheduled = true
                :: resumable(t) && !took -> parked[t] = false; took = true
                :: else
                fi
            }
        }
    od
}
