// How a port tells the layer above that the kernel at the other end of a queue can go on.
#pragma once

namespace danbi::runtime {

class Kernel; // Queues only point at kernels, and never look inside one.

class Waker {
public:
    virtual void add(const Kernel &kernel) = 0;

protected:
    ~Waker() = default;
};

} // namespace danbi::runtime
