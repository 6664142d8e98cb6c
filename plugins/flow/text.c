// flow.text: every line has the same length, so that a byte's number tells which line to make.
#include "flow_text.gen.h"

#include "generator.h"

#include "../common/streams.h"

enum { line_size = 128, passage_lines = 512, longest_word = 16 };

static const char common_words[32][longest_word] = {
    "a",      "the",    "every", "no",     "kernel", "queue",  "ticket", "worker",
    "fiber",  "stream", "item",  "graph",  "pushes", "pops",   "peeks",  "waits",
    "fires",  "fills",  "ends",  "steals", "full",   "empty",  "idle",   "parallel",
    "before", "after",  "and",   "until",  "again,", "first,", "too",    "now",
};

// Three words in four are common. The others are strings of syllables, which makes a long tail of rare ones.
static size_t make_word(char *word, uint64_t bits)
{
    if (bits % 4 != 0) {
        const char *common = common_words[(bits >> 2) % 32];
        memcpy(word, common, longest_word);
        return strlen(common);
    }
    const size_t syllables = 1 + (bits >> 2) % 3;
    for (size_t i = 0; i < syllables; ++i) {
        bits >>= 8;
        word[2 * i] = "bdklmnrs"[bits % 8];
        word[2 * i + 1] = "aeio"[(bits >> 3) % 4];
    }
    return 2 * syllables;
}

static void make_line(char *line, uint64_t seed)
{
    size_t size = 0;
    for (uint64_t i = 0;; ++i) {
        const size_t end = size + make_word(line + size, random_bits(seed, i));
        if (end >= line_size - 1)
            break;
        line[end] = ' ';
        size = end + 1;
    }
    line[0] = (char)(line[0] - 'a' + 'A');
    memset(line + size - 1, '.', line_size - size);
    line[line_size - 1] = '\n';
}

DEFINE_GENERATOR_INIT(flow_text)

danbi_status flow_text_fire(const flow_text_kernel *k, size_t n)
{
    for (size_t done = 0; done < n;) {
        const uint64_t number = (k->first + done) / line_size, start = (k->first + done) % line_size;
        const uint64_t passage = number / passage_lines;
        const uint64_t chosen =
            k->params.variety > 0 ? random_bits(~k->params.seed, passage) % k->params.variety : passage;
        char line[line_size + longest_word];
        make_line(line, random_bits(k->params.seed, chosen * passage_lines + number % passage_lines));
        const size_t size = smaller(line_size - start, n - done);
        memcpy(k->out + done, line + start, size);
        done += size;
    }
    return DANBI_OK;
}
