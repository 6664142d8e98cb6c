// Clang's thread-safety annotations, with which it checks at compile time that a lock is held where it must
// be. Other compilers ignore them.
#pragma once

#ifdef __clang__
// The warning is turned on here, so that clang-tidy reports it whichever compiler the build uses.
#pragma clang diagnostic warning "-Wthread-safety"
#define DANBI_THREAD_SAFETY(annotation) __attribute__((annotation))
#else
#define DANBI_THREAD_SAFETY(annotation)
#endif

#define DANBI_GUARDED_BY(lock) DANBI_THREAD_SAFETY(guarded_by(lock))
#define DANBI_REQUIRES(lock) DANBI_THREAD_SAFETY(requires_capability(lock))
