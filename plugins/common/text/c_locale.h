// Keeps a locale that another kernel has set away from the numbers and names of this one.
#pragma once

#include <locale.h>

// Until io_leave_c_locale, with no wait in between: a locale belongs to the thread.
static inline locale_t io_enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

// The same, but it knows the letters and capitals of every script, if the system has C.UTF-8.
static inline locale_t io_enter_unicode_c_locale(void)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return unicode ? uselocale(unicode) : io_enter_c_locale();
}

static inline void io_leave_c_locale(locale_t earlier)
{
    locale_t own = uselocale(earlier);
    if (own != earlier && own != LC_GLOBAL_LOCALE)
        freelocale(own);
}
