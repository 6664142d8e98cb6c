// Lists of C's names.
#include "graphs/model/c_names.h"

#include "graphs/model/characters.h"

#include <unordered_set>

namespace danbi::graphs {

namespace {

using Words = std::unordered_set<std::string_view>;

// Each word is followed by a space.
Words split(std::string_view text)
{
    Words words;
    for (std::size_t end; (end = text.find(' ')) != std::string_view::npos; text.remove_prefix(end + 1))
        words.insert(text.substr(0, end));
    return words;
}

// The part of a name from <stdint.h> before "_t" or "_MAX", in lower case.
bool is_integer_stem(std::string_view stem)
{
    static const Words stems =
        split("int8 int16 int32 int64 int_least8 int_least16 int_least32 int_least64 int_fast8 int_fast16 "
              "int_fast32 int_fast64 intptr intmax size ptrdiff sig_atomic wchar wint max_align ");
    return stems.contains(stem.starts_with("uint") ? stem.substr(1) : stem);
}

bool is_integer_limit(std::string_view name)
{
    const std::size_t last = name.rfind('_');
    if (last == std::string_view::npos || !is_upper(name.front()))
        return false;
    const std::string_view suffix = name.substr(last);
    return (suffix == "_MIN" || suffix == "_MAX" || suffix == "_WIDTH") &&
           is_integer_stem(lower_case(name.substr(0, last)));
}

} // namespace

bool is_c_keyword(std::string_view name)
{
    static const Words keywords = split(
        "asm auto break case char const continue default do double else enum extern float for goto if "
        "inline int long register restrict return short signed sizeof static struct switch typedef typeof "
        "union unsigned void volatile while ");
    return keywords.contains(name);
}

bool is_cpp_keyword(std::string_view name)
{
    static const Words keywords = split(
        "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return "
        "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast "
        "explicit "
        "export friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
        "public reinterpret_cast requires static_assert static_cast template this thread_local throw try "
        "typeid typename using virtual xor xor_eq ");
    return keywords.contains(name);
}

bool is_c_macro(std::string_view name)
{
    static const Words macros = split(
        "bool true false errno linux unix i386 NULL offsetof E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EADV "
        "EAFNOSUPPORT EAGAIN EALREADY EBADE EBADF EBADFD EBADMSG EBADR EBADRQC EBADSLT EBFONT EBUSY "
        "ECANCELED ECHILD ECHRNG ECOMM ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDEADLOCK "
        "EDESTADDRREQ EDOM EDOTDOT EDQUOT EEXIST EFAULT EFBIG EHOSTDOWN EHOSTUNREACH EHWPOISON EIDRM "
        "EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR EISNAM EKEYEXPIRED EKEYREJECTED EKEYREVOKED "
        "EL2HLT EL2NSYNC EL3HLT EL3RST ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN ELNRNG ELOOP EMEDIUMTYPE "
        "EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENAVAIL ENETDOWN ENETRESET ENETUNREACH ENFILE "
        "ENOANO ENOBUFS ENOCSI ENODATA ENODEV ENOENT ENOEXEC ENOKEY ENOLCK ENOLINK ENOMEDIUM ENOMEM "
        "ENOMSG ENONET ENOPKG ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTBLK ENOTCONN ENOTDIR ENOTEMPTY "
        "ENOTNAM ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENOTUNIQ ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD "
        "EPERM EPFNOSUPPORT EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EREMCHG EREMOTE EREMOTEIO "
        "ERESTART ERFKILL EROFS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRCH ESRMNT ESTALE ESTRPIPE ETIME "
        "ETIMEDOUT ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS EWOULDBLOCK EXDEV EXFULL ");
    return macros.contains(name) || is_integer_limit(name);
}

bool is_c_typedef(std::string_view name)
{
    return name.ends_with("_t") && is_integer_stem(name.substr(0, name.size() - 2));
}

} // namespace danbi::graphs
