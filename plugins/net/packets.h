// How items are cut into datagrams and messages. The kernel's file first names its port's type `item`.
#pragma once

#include "../common/device.h"

// An Ethernet frame holds this much after the headers of UDP and of IPv4, or of IPv6.
enum { ethernet_payload = 1472, ethernet_payload_v6 = 1452 };

// Gives the items that are never parted: a frame, unless that is too large for a datagram.
static inline size_t unit_of(const danbi_signal *signal)
{
    return signal->channels > 1 && signal->channels * sizeof(item) <= ethernet_payload_v6 ? signal->channels
                                                                                          : 1;
}

// Gives how many items are lost if a packet ends with `bytes` that make no whole unit.
static inline size_t items_begun(size_t bytes)
{
    return (bytes + sizeof(item) - 1) / sizeof(item);
}

#define CUT_PACKET_WARNING                                                                                   \
    "a %s of %zu bytes ends inside %s of %zu bytes. Such an end is dropped and counted; does the sender "    \
    "have "                                                                                                  \
    "the same type and channels?"
