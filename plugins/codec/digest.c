// codec.digest: hashes the whole stream, and pushes the result as a line of text.
#include "codec_digest.gen.h"

#include "../common/streams.h"

#include <openssl/evp.h>

danbi_status codec_digest_init(codec_digest_kernel *k)
{
    const EVP_MD *algorithm = EVP_get_digestbyname(k->params.algorithm);
    k->state = EVP_MD_CTX_new();
    if (algorithm && k->state && EVP_DigestInit_ex(k->state, algorithm, NULL))
        return DANBI_OK;
    EVP_MD_CTX_free(k->state);
    return danbi_fail(k, "OpenSSL does not offer %s", k->params.algorithm);
}

static danbi_status push_digest(const codec_digest_kernel *k)
{
    uint8_t digest[EVP_MAX_MD_SIZE], line[2 * EVP_MAX_MD_SIZE + 1];
    unsigned size;
    if (!EVP_DigestFinal_ex(k->state, digest, &size))
        return danbi_fail(k, "OpenSSL could not finish the hash");
    for (size_t i = 0; i < 2 * size; ++i)
        line[i] = "0123456789abcdef"[i % 2 ? digest[i / 2] % 16 : digest[i / 2] / 16];
    line[2 * size] = '\n';
    PUSH_ALL(k->out, line, 2 * size + 1);
    return DANBI_DONE;
}

danbi_status codec_digest_fire(const codec_digest_kernel *k)
{
    size_t size;
    const uint8_t *bytes = danbi_reserve_pop_available(k->in, items_per_call(1), &size);
    if (!bytes) // the hash of a stream that was stopped would pass for the whole one's
        return danbi_run_state(k) == DANBI_RUNNING ? push_digest(k) : DANBI_DONE;
    if (!EVP_DigestUpdate(k->state, bytes, size))
        return danbi_fail(k, "OpenSSL could not hash the stream");
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

danbi_status codec_digest_finish(const codec_digest_kernel *k)
{
    EVP_MD_CTX_free(k->state);
    return DANBI_OK;
}
