// Which sanitizer this build of the runtime is made for. GCC and Clang say it differently.
#pragma once

#ifdef __has_feature
#define DANBI_HAS_FEATURE(feature) __has_feature(feature)
#else
#define DANBI_HAS_FEATURE(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || DANBI_HAS_FEATURE(address_sanitizer)
#define DANBI_ADDRESS_SANITIZER 1
#else
#define DANBI_ADDRESS_SANITIZER 0
#endif

#if defined(__SANITIZE_THREAD__) || DANBI_HAS_FEATURE(thread_sanitizer)
#define DANBI_THREAD_SANITIZER 1
#else
#define DANBI_THREAD_SANITIZER 0
#endif
