#include "graphs/file/encoding.h"

#include "graphs/file/refusal.h"
#include "graphs/model/characters.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>

namespace danbi::graphs {

namespace {

// An ASCII character starts no mark, which also keeps ICU from taking the text "+/v8" for that of UTF-7.
bool may_start_with_mark(std::string_view bytes)
{
    return bytes.empty() || static_cast<signed char>(bytes.front()) <= 0;
}

void write_zero_if_invalid(const void *, UConverterToUnicodeArgs *arguments, const char *, int32_t,
                           UConverterCallbackReason reason, UErrorCode *error)
{
    if (reason <= UCNV_IRREGULAR) {
        *error = U_ZERO_ERROR;
        ucnv_cbToUWriteUChars(arguments, u"", 1, 0, error);
    }
}

void unify_line_ends(std::string &text)
{
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i] == '\r' ? '\n' : text[i];
    text.resize(kept);
}

Position end_of(std::string_view text)
{
    const std::string_view last_line = text.substr(text.rfind('\n') + 1);
    return {static_cast<int>(std::ranges::count(text, '\n')) + 1,
            static_cast<int>(std::ssize(last_line) - std::ranges::count_if(last_line, is_continuation)) + 1};
}

} // namespace

const char *marked_encoding(std::string_view bytes)
{
    UErrorCode error = U_ZERO_ERROR;
    return may_start_with_mark(bytes) ? ucnv_detectUnicodeSignature(
                                            bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &error)
                                      : nullptr;
}

std::string TextDecoder::decode(std::string_view bytes, bool is_last)
{
    UErrorCode error = U_ZERO_ERROR;
    if (!converter_) {
        constexpr std::size_t longest_mark = 4;
        bytes = start_ += bytes;
        if (!is_last && bytes.size() < longest_mark && may_start_with_mark(bytes) && !bytes.ends_with('\n'))
            return {};
        const char *marked = marked_encoding(bytes);
        converter_.reset(ucnv_open(marked ? marked : "UTF-8", &error), ucnv_close);
        ucnv_setToUCallBack(converter_.get(), write_zero_if_invalid, nullptr, nullptr, nullptr, &error);
    }
    // The spare units are for a character that began in the bytes before.
    std::u16string units(bytes.size() + 8, u'\0');
    char16_t *end = units.data();
    const char *next = bytes.data();
    ucnv_toUnicode(converter_.get(), &end, end + units.size(), &next, next + bytes.size(), nullptr,
                   static_cast<UBool>(is_last), &error);
    std::string text;
    icu::UnicodeString(false, units.data(), static_cast<int32_t>(end - units.data())).toUTF8String(text);
    return U_SUCCESS(error) ? text : text + '\0';
}

std::string clean_text(std::string_view bytes)
{
    std::string text = TextDecoder().decode(bytes, true);
    std::string_view unmarked = text;
    while (unmarked.starts_with(byte_order_mark))
        unmarked.remove_prefix(byte_order_mark.size());
    text.erase(0, text.size() - unmarked.size());
    unify_line_ends(text);
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos)
        throw Refusal{not_text, end_of(std::string_view(text).substr(0, zero))};
    return text;
}

std::string with_mark(std::string_view text, const char *encoding)
{
    const auto units = icu::UnicodeString::fromUTF8(std::string(byte_order_mark).append(text));
    std::string bytes(static_cast<std::size_t>(units.extract(0, units.length(), nullptr, 0, encoding)), '\0');
    units.extract(0, units.length(), bytes.data(), static_cast<uint32_t>(bytes.size()), encoding);
    return bytes;
}

} // namespace danbi::graphs
